"""Operations that share their requirements. A backend that lacks a family fails no other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from conformance.model.access import reads, subjects, writes
from conformance.model.access.subjects import Commands, Round
from conformance.model.command import Command
from conformance.model.queries import wiki
from conformance.model.query import Query

Act = Command | Query


class Case(Enum):
    """Why an attempt should be refused or, for the last two, allowed."""

    OUTSIDE = "who has no grant"
    TOO_LOW = "whose level is too low"
    REVOKED = "whose grant was just revoked"
    PUBLIC_WRITE = "who has no grant on this public repository"
    ELSEWHERE = "through a repository of their own"
    GRANTED = "whose grant allows it"
    PUBLIC_READ = "since the repository is public"


@dataclass(frozen=True, eq=False)
class Family:
    ids: Mapping[Case, str]
    subjects: Commands
    kinds: Sequence[str] = ()  # What its writes could change.
    reads: Sequence[Query] = ()
    writes: Commands = lambda _: ()
    filters: bool = False  # A read may refuse by leaving things out, as all of GraphQL may.
    over_graphql: bool = False
    capability: str = ""

    @cached_property
    def acts(self) -> list[Act]:
        return [*self.reads, *self.writes(Round("", ""))]


def _ids(**numbers: int) -> dict[Case, str]:
    return {Case[name.upper()]: f"ACCESS-{number:03}" for name, number in numbers.items()}


def _guarded(first: int, **more: int) -> dict[Case, str]:
    """Four requirements in a row."""
    row = {"outside": first, "too_low": first + 1, "granted": first + 2, "revoked": first + 3}
    return _ids(**row, public_write=first + 1, **more)


_MEMORY = ("label", "milestone", "issue", "comment")
_SHARING = ("repo", "grant", "invitation", "team")
_PULLS = ("ref", "pull", "review")
_WRITING = {"outside": 4, "granted": 7, "revoked": 8}
_ADMINISTERING = {"outside": 9, "too_low": 10, "granted": 11, "revoked": 12, "public_write": 28}

DISPOSING = Family(_ids(**_ADMINISTERING), lambda _: (), ("repo",), writes=writes.disposing)
FAMILIES = (
    Family(
        _ids(outside=1, granted=2, revoked=3, public_read=27, elsewhere=33),
        subjects.memory,
        reads=reads.MEMORIES,
    ),
    # GitHub lets whoever can read open issues and comment. ClawMem does not, so these stand apart.
    Family(
        _ids(**_WRITING, too_low=5, public_write=29),
        subjects.memory,
        _MEMORY,
        writes=writes.contributing,
    ),
    Family(
        _ids(**_WRITING, too_low=6, public_write=28, elsewhere=33),
        subjects.memories,
        _MEMORY,
        writes=writes.maintaining,
    ),
    Family(
        _ids(outside=305, too_low=305, revoked=305), subjects.pins, _MEMORY, writes=writes.pinning
    ),
    Family(
        _ids(outside=13, granted=14, revoked=15),
        subjects.memory,
        reads=reads.SEARCHES,
        filters=True,
    ),
    Family(
        _ids(outside=13, revoked=15),
        lambda now: [*subjects.memory(now), *subjects.teams(now)],
        reads=reads.LISTS,
        filters=True,
    ),
    Family(_guarded(101, public_read=109), subjects.pages, ("page",), reads.PAGES, writes.paging),
    # A batch is a POST, and so needs a token even in a public repository.
    Family(_guarded(101), subjects.page, reads=[wiki.BATCH]),
    Family(
        _guarded(105, public_read=109),
        subjects.page,
        ("page",),
        reads.fetches("wiki", "WIKI-010"),
        writes.pushing_pages,
    ),
    Family(
        _guarded(111, public_read=115),
        subjects.trunk,
        ("ref",),
        reads.fetches("code", "GIT-001"),
        writes.pushing,
    ),
    Family(
        _ids(outside=121, granted=123, revoked=124),
        subjects.memory,
        reads=reads.fetches("history", "GIT-060"),
        capability="memory-history",
    ),
    Family(_guarded(131), subjects.branches, ("ref",), reads.FILES, writes.filing),
    Family(_guarded(141), subjects.pulls, _PULLS, reads.PULLS, writes.deciding),
    # ClawMem keeps readers from writing anything. GitHub lets them propose and review.
    Family(
        _ids(outside=141, too_low=145, granted=143, revoked=144),
        subjects.pulls,
        _PULLS,
        writes=writes.proposing,
    ),
    Family(
        _ids(**_ADMINISTERING, elsewhere=33),
        subjects.guests,
        (*_SHARING, "label"),
        reads.GRANTS,
        writes.administering,
    ),
    Family(
        _guarded(201), subjects.memories, _MEMORY, reads.GRAPHQL, writes.mutating, over_graphql=True
    ),
    Family(
        _ids(outside=201, revoked=204),
        subjects.memory,
        reads=reads.GRAPHQL_BY_OTHER_WAYS,
        over_graphql=True,
    ),
    Family(
        _ids(outside=206, too_low=206, granted=207, revoked=204, public_write=206),
        subjects.pulls,
        _PULLS,
        reads.GRAPHQL_PULLS,
        writes.mutating_pulls,
        over_graphql=True,
    ),
    Family(
        _ids(outside=201, too_low=142, revoked=204, public_write=142),
        subjects.pulls,
        _PULLS,
        writes=writes.editing_pulls,
        over_graphql=True,
    ),
    DISPOSING,
)
# A door of each kind. Enough to show which level a source gives.
BASICS = [it for it in FAMILIES if it.subjects in (subjects.memory, subjects.page, subjects.trunk)]
BASICS += [DISPOSING]
READ_STATE = Family(
    _ids(outside=304, granted=307, revoked=304),
    subjects.marks,
    ("comment", "mark"),
    reads.MARKS,
    writes.marking,
    capability="read-state",
)
GOVERNING = Family(
    {Case.OUTSIDE: ""},  # Only the contract speaks of these.
    subjects.members,
    (*_SHARING, "org", "member", "seat", "org-invitation"),
    reads.INVITATIONS,
    writes.governing,
)
