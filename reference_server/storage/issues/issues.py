"""Loading and saving issues. Any number of them load in a fixed number of queries."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from reference_server.domain.accounts import Account
from reference_server.domain.issues.issues import Issue
from reference_server.domain.repos import Repo
from reference_server.storage.accounts.accounts import Accounts
from reference_server.storage.issues.labels import Labels
from reference_server.storage.issues.milestones import Milestones
from reference_server.storage.repos.grants import association, grants
from reference_server.storage.repos.repos import Repos
from reference_server.storage.sql import Queries, Row, as_json

_ISSUE = f"""i.id, i.repo_id, i.author_id, i.closed_by_id, i.milestone_id,
    (SELECT json_group_array(label_id) FROM issue_labels WHERE issue_id = i.id) AS "labels [json]",
    (SELECT json_group_array(user_id) FROM assignees WHERE issue_id = i.id) AS "assignees [json]",
    i.number, i.is_pull AS "is_pull [bool]", i.state, i.state_reason, i.locked AS "locked [bool]",
    i.lock_reason, i.comments, i.created_at, i.updated_at, i.closed_at, i.merged_at, i.title,
    i.body, {association("i.author_id")} AS author_association"""
_BY_NUMBER = f"""SELECT {_ISSUE} FROM issues i JOIN repos r ON r.id = i.repo_id
    WHERE i.repo_id = ? AND i.number = ?"""
_BY_IDS = f"""SELECT {_ISSUE} FROM json_each(?) j CROSS JOIN issues i ON i.id = j.value
    CROSS JOIN repos r ON r.id = i.repo_id"""
_NEXT = f"""SELECT r.last_issue + 1 AS number, {association(":author")} AS author_association
    FROM repos r WHERE r.id = :repo"""


class Issues(Queries):
    def get(self, repo: Repo, number: int) -> Issue | None:
        rows = self.rows(_BY_NUMBER, (repo.id, number))
        return self._build(rows, {repo.id: repo})[0] if rows else None

    def id_of(self, repo: Repo, number: int) -> int | None:
        return self.look_up("id", "issues", repo_id=repo.id, number=number)

    def repo_id_of(self, issue_id: int) -> int | None:
        return self.look_up("repo_id", "issues", id=issue_id)

    def ids_of(self, repo: Repo, numbers: Sequence[int]) -> list[int]:
        return self.column(
            "SELECT i.id FROM json_each(?) j CROSS JOIN issues i"
            " ON i.repo_id = ? AND i.number = j.value",
            (as_json(numbers), repo.id),
        )

    def in_repo(self, repo: Repo, ids: Sequence[int]) -> list[Issue]:
        """Issues known to be in this repository, in the order asked for."""
        return self._build(self.rows(_BY_IDS, (as_json(ids),)), {repo.id: repo}) if ids else []

    def by_ids(self, ids: Sequence[int], viewer: Account | None) -> list[Issue]:
        """Issues of any repository, in the order asked for. The caller checks `repo.level`."""
        if not ids:
            return []
        rows = self.rows(_BY_IDS, (as_json(ids),))
        return self._build(rows, Repos(self).by_ids((row["repo_id"] for row in rows), viewer))

    def with_lapsed_assignees(self, owner: Account) -> list[int]:
        """The owner's issues that are assigned to someone with no grant."""
        sql = f"""SELECT DISTINCT i.id FROM repos r CROSS JOIN issues i ON i.repo_id = r.id
            CROSS JOIN assignees x ON x.issue_id = i.id WHERE r.owner_id = ?
            AND NOT EXISTS (SELECT 1 FROM {grants(repo="r.id", user="x.user_id")})"""
        return self.column(sql, (owner.id,))

    def add(self, draft: Issue) -> Issue:
        """Store a new issue, giving it an id and its repository's next number."""
        [allotted] = self.rows(_NEXT, {"repo": draft.repo.id, "author": draft.author.id})
        key = self.insert(
            "issues",
            repo_id=draft.repo.id,
            number=allotted["number"],
            is_pull=draft.is_pull,
            author_id=draft.author.id,
            created_at=draft.created_at,
            **_editable(draft),
        )
        issue = replace(draft, id=key, **allotted)
        self._link(replace(issue, labels=(), assignees=()), issue)
        return issue

    def save(self, before: Issue, after: Issue) -> None:
        self.update("issues", after.id, **_editable(after))
        self._link(before, after)

    def touch(self, issue_id: int, at: str, comments_added: int = 0) -> None:
        self.execute(
            "UPDATE issues SET updated_at = ?, updated_ns = ?, comments = comments + ?"
            " WHERE id = ?",
            (at, time.time_ns(), comments_added, issue_id),
        )

    def set_mentions(self, issue_id: int, comment_id: int | None, logins: Sequence[str]) -> None:
        """Record who is @-mentioned in one comment or, with no comment, in the issue's body."""
        place = (issue_id, comment_id or 0)
        self.execute("DELETE FROM mentions WHERE issue_id = ? AND comment_id = ?", place)
        self.execute(
            "INSERT OR IGNORE INTO mentions SELECT ?, ?, a.id"
            " FROM json_each(?) j CROSS JOIN accounts a ON a.login = j.value",
            (*place, as_json(logins)),
        )

    def _link(self, before: Issue, after: Issue) -> None:
        had, has = ({label.id for label in issue.labels} for issue in (before, after))
        for key in had - has:
            self.delete_where("issue_labels", issue_id=after.id, label_id=key)
        for key in has - had:
            self.insert("issue_labels", issue_id=after.id, label_id=key, state=after.state)
        if before.assignees != after.assignees:
            self.delete_where("assignees", issue_id=after.id)
            for user in after.assignees:
                self.insert("assignees", issue_id=after.id, user_id=user.id)

    def _build(self, rows: list[Row], repos: dict[int, Repo]) -> list[Issue]:
        labels = Labels(self).by_ids(key for row in rows for key in row["labels"])
        milestones = Milestones(self).by_ids(row["milestone_id"] for row in rows)
        people = Accounts(self).by_ids(
            key
            for row in rows
            for key in (row["author_id"], row["closed_by_id"], *row["assignees"])
        )
        return [
            Issue(
                repo=repos[row.pop("repo_id")],
                author=people[row.pop("author_id")],
                closed_by=people.get(row.pop("closed_by_id")),
                milestone=milestones.get(row.pop("milestone_id")),
                labels=tuple(labels[key] for key in sorted(row.pop("labels"))),
                assignees=tuple(people[key] for key in sorted(row.pop("assignees"))),
                **row,
            )
            for row in rows
        ]


def _editable(issue: Issue) -> dict[str, object]:
    return {
        "state": issue.state,
        "state_reason": issue.state_reason,
        "locked": issue.locked,
        "lock_reason": issue.lock_reason,
        "closed_by_id": issue.closed_by and issue.closed_by.id,
        "milestone_id": issue.milestone and issue.milestone.id,
        "updated_at": issue.updated_at,
        "updated_ns": time.time_ns(),  # Orders the updates that fall within one second.
        "closed_at": issue.closed_at,
        "merged_at": issue.merged_at,
        "text_length": len(issue.title) + len(issue.body or ""),
        "title": issue.title,
        "body": issue.body,
    }
