"""Which issues or comments are wanted, and in what order. Lists and search share these."""

from typing import Literal, NamedTuple

from msgspec import Struct

from reference_server.domain.issues.issues import State
from reference_server.domain.times import Timestamp

Facet = Literal[
    "label",
    "author",
    "assignee",
    "mentions",
    "commenter",
    "involves",
    "milestone",
    "milestone_number",
    "number",
    "reason",
    "owner",
    "repo",
    "has",  # label, assignee or milestone
    "is",  # issue, pr, locked, merged, public or private
]
IssueSort = Literal["created", "updated", "comments"]


class Condition(NamedTuple):
    """The facet has one of these values or, if negated, none of them."""

    facet: Facet
    values: tuple[str, ...]
    negated: bool = False


class Bound(NamedTuple):
    field: Literal["created_at", "updated_at", "closed_at", "merged_at", "comments"]
    operator: Literal["<", "<=", ">", ">="]
    value: str | int


class IssueFilter(Struct, frozen=True, kw_only=True):
    """Every part must hold."""

    state: State | None = None
    conditions: tuple[Condition, ...] = ()
    bounds: tuple[Bound, ...] = ()
    sort: IssueSort = "created"
    descending: bool = True


class CommentFilter(Struct, frozen=True, kw_only=True):
    since: Timestamp | None = None
    sort: Literal["created", "updated"] = "created"
    descending: bool = False
    threaded: bool = False  # Keep each comment's replies right after it.
