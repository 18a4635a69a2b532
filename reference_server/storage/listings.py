"""The lists that hang from many parents, cut or counted for all of them in one statement."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import msgspec

from reference_server.domain.accounts import Account
from reference_server.domain.issues.filters import IssueFilter
from reference_server.domain.issues.issues import State
from reference_server.domain.paging import Cut, Key, Sliced
from reference_server.domain.repos import Affiliation, RepoSort
from reference_server.storage.issues.lists import Scope, where_clause
from reference_server.storage.pulls import REVIEW_IS_SEEN
from reference_server.storage.repos.grants import READABLE, grants, viewer_id
from reference_server.storage.repos.repos import sources_of
from reference_server.storage.sql import Queries, as_json, direction

_decode_keys = msgspec.json.Decoder(list[Key]).decode
_REPO_KEYS = {
    "full_name": ("r.name", "r.id"),
    "created": ("r.id",),
    "updated": ("r.updated_at", "r.id"),
    "pushed": ("r.pushed_at", "r.id"),
}
_ISSUE_KEYS = {
    "created": ("i.number", "i.id"),
    "updated": ("i.updated_at", "i.updated_ns", "i.id"),
    "comments": ("i.comments", "i.id"),
}
IssueParent = Literal["repo", "label", "milestone"]
_ISSUE_SOURCES = {
    "repo": "issues i WHERE i.repo_id = p.value",
    "label": "issue_labels d CROSS JOIN issues i ON i.id = d.issue_id WHERE d.label_id = p.value",
    "milestone": "issues i WHERE i.milestone_id = p.value",
}


class Listing(NamedTuple):
    source: str  # Tables and a WHERE clause, in which the parent's id is `p.value`.
    key: tuple[str, ...]  # The columns to sort by. The last is the item's id.
    params: Mapping[str, Any] = {}
    descending: bool = False


class Listings(Queries):
    def cut(self, listing: Listing, parents: Iterable[int], cut: Cut) -> dict[int, Sliced[int]]:
        source, columns = listing.source, ", ".join(listing.key)
        params = {**listing.params, "parents": as_json(set(parents)), "size": cut.size + 1}
        for side, key in (("after", cut.after), ("before", cut.before)):
            if key:
                names = [f"{side}{position}" for position in range(len(key))]
                operator = ">" if (side == "after") != listing.descending else "<"
                source += f" AND ({columns}) {operator} (:{', :'.join(names)})"
                params |= zip(names, key, strict=True)
        way = direction(listing.descending != cut.from_end)
        order = ", ".join(f"{column} {way}" for column in listing.key)
        keys_of = self.pairs(
            f"""SELECT p.value, (SELECT json_group_array(json(sort_key)) FROM (
                SELECT json_array({columns}) AS sort_key FROM {source} ORDER BY {order} LIMIT :size
            )) FROM json_each(:parents) p""",
            params,
        )
        return {
            parent: cut.take([(key, int(key[-1])) for key in _decode_keys(keys)])
            for parent, keys in keys_of.items()
        }

    def count(self, listing: Listing, parents: Iterable[int]) -> dict[int, int]:
        sql = f"SELECT p.value, (SELECT count(*) FROM {listing.source}) FROM json_each(:parents) p"
        return self.pairs(sql, {**listing.params, "parents": as_json(set(parents))})


def _among(expression: str, parameter: str) -> str:
    """A parameter that is NULL allows everything."""
    return f"(:{parameter} IS NULL OR {expression} IN (SELECT value FROM json_each(:{parameter})))"


def _values(values: Iterable[object] | None) -> str | None:
    return None if values is None else as_json(values)


def repos(
    viewer: Account | None,
    *,
    affiliations: Iterable[Affiliation] = ("owner",),
    viewer_affiliations: Iterable[Affiliation] | None = None,
    privacy: Iterable[bool] | None = None,
    name: str | None = None,
    sort: RepoSort = "created",
    descending: bool = False,
) -> Listing:
    """Of an account. Which repositories were shared with it is told to nobody else."""
    source = f"""repos r WHERE r.id IN (
            SELECT repo_id FROM {grants(user="p.value")}
            WHERE {_among("source", "sources")} AND (source = 'owner' OR user_id = :viewer))
        AND (:viewer_sources IS NULL OR EXISTS (
            SELECT 1 FROM {grants(repo="r.id", user=":viewer")}
            WHERE {_among("source", "viewer_sources")}))
        AND {_among("r.private", "privacy")} AND r.name = coalesce(:name, r.name) AND {READABLE}"""
    params = {
        "viewer": viewer_id(viewer),
        "sources": sources_of(affiliations),
        "viewer_sources": None if viewer_affiliations is None else sources_of(viewer_affiliations),
        "privacy": _values(privacy),
        "name": name,
    }
    return Listing(source, _REPO_KEYS[sort], params, descending)


def orgs(viewer: Account | None) -> Listing:
    """Of a user. A membership is known only to the organization's members."""
    return _memberships("m.org_id", "m.user_id", viewer)


def members(viewer: Account | None) -> Listing:
    return _memberships("m.user_id", "m.org_id", viewer)


def _memberships(item: str, parent: str, viewer: Account | None) -> Listing:
    source = f"""members m JOIN accounts a ON a.id = {item} WHERE {parent} = p.value
        AND EXISTS (SELECT 1 FROM members WHERE org_id = m.org_id AND user_id = :viewer)"""
    return Listing(source, ("a.login", "a.id"), {"viewer": viewer_id(viewer)})


def own_orgs(viewer: Account, role: str | None) -> Listing:
    """Of an organization: itself, if the viewer has that role in it or, with none, any."""
    source = """members m
        WHERE m.org_id = p.value AND m.user_id = :viewer AND m.role = coalesce(:role, m.role)"""
    return Listing(source, ("m.org_id",), {"viewer": viewer.id, "role": role})


def assignable(containing: str) -> Listing:
    """Of a repository: whoever has a grant."""
    source = f"""accounts a WHERE a.id IN (SELECT user_id FROM {grants(repo="p.value")})
        AND a.kind != 'organization'
        AND instr(casefold(a.login || ' ' || coalesce(a.name, '')), :text)"""
    return Listing(source, ("a.login", "a.id"), {"text": containing.casefold()})


def labels(
    *,
    name: str | None = None,
    containing: str = "",
    by_name: bool = False,
    descending: bool = False,
) -> Listing:
    source = """labels l WHERE l.repo_id = p.value
        AND l.folded_name = coalesce(casefold(:name), l.folded_name)
        AND instr(casefold(l.name || ' ' || coalesce(l.description, '')), :text)"""
    key = ("l.folded_name", "l.id") if by_name else ("l.id",)
    return Listing(source, key, {"name": name, "text": containing.casefold()}, descending)


def milestones(*, number: int | None = None, states: Iterable[State] | None = None) -> Listing:
    source = f"""milestones m WHERE m.repo_id = p.value
        AND m.number = coalesce(:number, m.number) AND {_among("m.state", "states")}"""
    return Listing(source, ("m.id",), {"number": number, "states": _values(states)})


class _Authorized(Scope, frozen=True):
    """It narrows nothing: the parent does, and the viewer has been allowed to read that."""

    @property
    def sql(self) -> str:
        return "i.repo_id"


def issues(wanted: IssueFilter, parent: IssueParent = "repo") -> Listing:
    where, params = where_clause(_Authorized(None), wanted)
    source = f"{_ISSUE_SOURCES[parent]} AND {where}"
    return Listing(source, _ISSUE_KEYS[wanted.sort], params, wanted.descending)


def numbered(number: int) -> Listing:
    source = "issues i WHERE i.repo_id = p.value AND i.number = :number"
    return Listing(source, ("i.id",), {"number": number})


def pulls(
    wanted: IssueFilter, states: Sequence[str] | None, head: str | None, base: str | None
) -> Listing:
    """Here a pull request that is merged is in the state `merged`, and not in `closed`."""
    listing = issues(wanted)
    source = f"""{listing.source} AND i.is_pull
        AND {_among("iif(i.merged_at IS NULL, i.state, 'merged')", "states")}
        AND EXISTS (SELECT 1 FROM pulls WHERE id = i.id
            AND head_ref = coalesce(:head, head_ref) AND base_ref = coalesce(:base, base_ref))"""
    params = {**listing.params, "states": _values(states), "head": head, "base": base}
    return listing._replace(source=source, params=params)


def comments(*, by_update: bool = False, descending: bool = False) -> Listing:
    key = ("c.updated_ns", "c.id") if by_update else ("c.id",)
    return Listing("comments c WHERE c.issue_id = p.value", key, {}, descending)


def reviews(
    viewer: Account | None, *, states: Iterable[str] | None = None, latest: bool = False
) -> Listing:
    """Of a pull request. A pending review is seen only by its author."""
    source = f"""reviews v WHERE v.pull_id = p.value AND {_among("v.state", "states")}
        AND {REVIEW_IS_SEEN}"""
    if latest:
        source += """ AND v.id = (SELECT max(id) FROM reviews
            WHERE pull_id = v.pull_id AND author_id = v.author_id AND state != 'PENDING')"""
    return Listing(source, ("v.id",), {"viewer": viewer_id(viewer), "states": _values(states)})
