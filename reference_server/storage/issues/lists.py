"""Turning an `IssueFilter` into SQL, for lists and for search."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from reference_server.domain.accounts import Account
from reference_server.domain.issues.filters import Condition, IssueFilter
from reference_server.domain.issues.issues import Issue, Label
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Repo
from reference_server.storage.issues.issues import Issues
from reference_server.storage.issues.labels import Labels
from reference_server.storage.repos.grants import GRANTED_IDS, READABLE_IDS, viewer_id
from reference_server.storage.sql import Queries, Row, as_json, direction

# In these templates `{0}` is the set of values wanted.
_PEOPLE = "(SELECT id FROM accounts WHERE login IN {0})"
_LINKED = "EXISTS (SELECT 1 FROM {table} WHERE issue_id = i.id AND +{column} IN {people})"
_ROLES = {
    "author": f"i.author_id IN {_PEOPLE}",
    "assignee": _LINKED.format(table="assignees", column="user_id", people=_PEOPLE),
    "mentions": _LINKED.format(table="mentions", column="user_id", people=_PEOPLE),
    "commenter": _LINKED.format(table="comments", column="author_id", people=_PEOPLE),
}
_MILESTONE = "EXISTS (SELECT 1 FROM milestones m WHERE m.id = i.milestone_id AND {} IN {{0}})"
_FACETS = {
    **_ROLES,
    "involves": " OR ".join(_ROLES.values()),
    "label": """EXISTS (SELECT 1 FROM issue_labels x CROSS JOIN labels l ON l.id = x.label_id
        WHERE x.issue_id = i.id AND l.folded_name IN {0})""",
    "milestone": _MILESTONE.format("casefold(m.title)"),
    "milestone_number": _MILESTONE.format("CAST(m.number AS TEXT)"),
    "number": "CAST(i.number AS TEXT) IN {0}",
    "reason": "coalesce(i.state_reason, '') IN {0}",
    "repo": """(SELECT lower(a.login || '/' || r.name)
        FROM repos r JOIN accounts a ON a.id = r.owner_id WHERE r.id = i.repo_id) IN {0}""",
    "owner": f"(SELECT owner_id FROM repos WHERE id = i.repo_id) IN {_PEOPLE}",
}
_FLAGS = {
    ("has", "label"): "EXISTS (SELECT 1 FROM issue_labels WHERE issue_id = i.id)",
    ("has", "assignee"): "EXISTS (SELECT 1 FROM assignees WHERE issue_id = i.id)",
    ("has", "milestone"): "i.milestone_id IS NOT NULL",
    ("is", "issue"): "NOT i.is_pull",
    ("is", "pr"): "i.is_pull",
    ("is", "locked"): "i.locked",
    ("is", "merged"): "i.merged_at IS NOT NULL",
    ("is", "private"): "(SELECT private FROM repos WHERE id = i.repo_id)",
    ("is", "public"): "(SELECT NOT private FROM repos WHERE id = i.repo_id)",
}
_ORDERS = {
    "created": "{created} {0}",
    "updated": "i.updated_at {0}, i.updated_ns {0}",
    "comments": "i.comments {0}, i.id {0}",
}


class Scope(Struct, frozen=True):
    """One repository that was authorized or, with none, all that the viewer can read."""

    viewer: Account | None
    repo: Repo | None = None
    granted_only: bool = False  # Leave out public repositories where the viewer has no grant.

    @property
    def sql(self) -> str:
        return ":repo" if self.repo else GRANTED_IDS if self.granted_only else READABLE_IDS

    @property
    def params(self) -> dict[str, Any]:
        return {"viewer": viewer_id(self.viewer), "repo": self.repo and self.repo.id}


class IssueLists(Queries):
    def matching(self, scope: Scope, wanted: IssueFilter, window: Window) -> Paged[Issue]:
        where, params = where_clause(scope, wanted)
        source, created = "issues i", "i.number" if scope.repo else "i.id"
        counted: Repo | Label | None = None if wanted.conditions else scope.repo
        if scope.repo and (names := _required_labels(wanted)):
            labels = Labels(self).named(scope.repo, names)
            if len(labels) < len(names):
                return Paged([], 0)
            # Walk the rarest label's own index instead of the repository's issues.
            rarest = min(labels.values(), key=lambda label: _count(label, wanted))
            source, created = (
                "issue_labels d CROSS JOIN issues i ON i.id = d.issue_id",
                "d.issue_id",
            )
            where += " AND d.label_id = :label" + (" AND d.state = :state" if wanted.state else "")
            params["label"] = rarest.id
            counted = rarest if len(wanted.conditions) == 1 else None
        total = _count(counted, wanted) if counted and not wanted.bounds else None
        order = self._order(scope, wanted, created)
        rows = self.page(Row, "i.id", f"{source} WHERE {where}", order, params, window, total)
        return Paged(self.load(scope, [row["id"] for row in rows.items]), rows.total)

    def among(self, scope: Scope, wanted: IssueFilter, ids: Iterable[int]) -> dict[int, int]:
        """Those of the ids that are in scope and wanted, in order, with their texts' lengths."""
        where, params = where_clause(scope, wanted)
        order = self._order(scope, wanted, "i.id")
        sql = f"""SELECT i.id, i.text_length FROM json_each(:ids) j CROSS JOIN issues i
            ON i.id = j.value WHERE {where} ORDER BY {order}"""
        return self.pairs(sql, {**params, "ids": as_json(ids)})

    def _order(self, scope: Scope, wanted: IssueFilter, serial: str) -> str:
        """A serial number has an index, and gives the order of creation unless one is backdated."""
        way = direction(wanted.descending)
        sql = "SELECT 1 FROM backdated_repos WHERE repo_id = ?"
        if wanted.sort == "created" and (not scope.repo or self.value(sql, (scope.repo.id,))):
            serial = f"i.created_at {way}, {serial}"
        return _ORDERS[wanted.sort].format(way, created=serial)

    def size(self, scope: Scope) -> int:
        """How many issues the scope holds."""
        if scope.repo:
            return scope.repo.open_issues + scope.repo.closed_issues
        sql = f"SELECT total(open_issues + closed_issues) FROM repos WHERE id IN ({scope.sql})"
        return int(self.value(sql, scope.params))

    def load(self, scope: Scope, ids: list[int]) -> list[Issue]:
        issues = Issues(self)
        return issues.in_repo(scope.repo, ids) if scope.repo else issues.by_ids(ids, scope.viewer)


def _count(holder: Repo | Label, wanted: IssueFilter) -> int:
    return holder.open_issues * (wanted.state != "closed") + holder.closed_issues * (
        wanted.state != "open"
    )


def _required_labels(wanted: IssueFilter) -> set[str]:
    return {
        values[0].casefold()
        for facet, values, negated in wanted.conditions
        if facet == "label" and len(values) == 1 and not negated
    }


def where_clause(scope: Scope, wanted: IssueFilter) -> tuple[str, dict[str, Any]]:
    params = {**scope.params, "state": wanted.state}
    clauses = [f"i.repo_id IN ({scope.sql})"]
    if wanted.state:
        clauses.append("i.state = :state")
    for position, condition in enumerate(wanted.conditions):
        name = f"condition{position}"
        clauses.append(f"{'NOT ' * condition.negated}({_test(condition, name)})")
        params[name] = as_json(value.casefold() for value in condition.values)
    for position, (field, operator, value) in enumerate(wanted.bounds):
        clauses.append(f"i.{field} {operator} :bound{position}")
        params[f"bound{position}"] = value
    return " AND ".join(clauses), params


def _test(condition: Condition, parameter: str) -> str:
    if condition.facet in _FACETS:
        return _FACETS[condition.facet].format(f"(SELECT value FROM json_each(:{parameter}))")
    return " OR ".join(_FLAGS[condition.facet, value] for value in condition.values)
