"""Who tries the operations, in which order, and by which source of a grant.

Every operation that should be refused is tried with every standing, and with each source alone: a
route's guard may stop at the first grant that it finds. What a level allows hardly depends on its
source, so some turns try only the core of that. At the deep depth every turn tries everything.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Literal, NamedTuple

from conformance.model.access.families import (
    BASICS,
    FAMILIES,
    GOVERNING,
    READ_STATE,
    Act,
    Case,
    Family,
)
from conformance.model.access.subjects import INVITEE
from conformance.model.levels import Level
from conformance.spec.operations import operations

ANONYMOUS, BAD_TOKEN, STRANGER = "anonymous", "bad-token", "stranger"
TOKEN_NEEDED, GRANT_NEEDED = "CONTRACT-007", "CONTRACT-008"
_CONTRACT = {ANONYMOUS: TOKEN_NEEDED, BAD_TOKEN: TOKEN_NEEDED, STRANGER: GRANT_NEEDED}
SAME_STATUS, SAME_WORDING = "ACCESS-038", "ACCESS-039"
NONE, READ, WRITE, ADMIN = Level
Source = Literal["direct", "team", "default"]


class Reach(IntEnum):
    NOTHING = -1
    FIRST = 0  # Read and write of each family.
    CORE = 1  # The first two.
    ALL = 2


NOTHING, FIRST, CORE, ALL = Reach


def reach_for(family: Family, position: int) -> Reach:
    """The least that takes in this act."""
    rank = position if position < len(family.reads) else position - len(family.reads)
    return Reach(min(rank, ALL))


class Demand(NamedTuple):
    case: Case
    requirements: set[str]

    @property
    def allows(self) -> bool:
        return self.case in (Case.GRANTED, Case.PUBLIC_READ)


@dataclass(frozen=True)
class Turn:
    part: str
    case: Case  # What its refusals are held against.
    level: Level = NONE
    reads: Reach = ALL  # Of those that it is allowed.
    writes: Reach = ALL
    source: Source = "direct"
    invited: bool = False  # To the repository or, for a default, to the organization and a team.
    refusals: Reach = ALL  # Less, if another turn tries them with such a standing.

    def demand(self, family: Family, act: Act) -> Demand | None:
        """None if it is not tried. What is allowed is also tried unjudged, to warm any cache."""
        if self.level >= max(act.suffices, READ):
            if self.case is not Case.PUBLIC_WRITE:
                return Demand(Case.GRANTED, {family.ids.get(Case.GRANTED, "")} - {""})
            id = family.ids.get(Case.PUBLIC_READ)
            return Demand(Case.PUBLIC_READ, {id}) if id else None
        if self.level >= max(act.needs, READ) or self.case not in family.ids:
            return None
        if self.case is Case.ELSEWHERE and not _is_by_id(act):
            return None
        is_outside = self.case is Case.OUTSIDE and is_in_the_contract(family, act)
        contract = _CONTRACT.get(self.part, "") if is_outside else ""
        return Demand(self.case, {family.ids[self.case], contract} - {""})

    def requirements(self, family: Family) -> set[str]:
        demands = (self.demand(family, act) for act in family.acts)
        return {id for it in demands if it for id in it.requirements}


def is_in_the_contract(family: Family, act: Act) -> bool:
    """Whether a trial shows for its operation what the contract asks of all."""
    return act.operation in operations() and not (family.filters or family.over_graphql)


def _is_by_id(act: Act) -> bool:
    operation = operations().get(act.operation)
    ids = {"comment_id", "event_id", "invitation_id", "milestone_number"}
    return bool(operation and ids.intersection(operation.path_parameters))


@dataclass(frozen=True)
class Trial:
    name: str
    turns: Sequence[Turn]
    org: Level | Literal["spare"] | None = None  # The default of the one that owns the repository.
    private: bool = True
    families: Sequence[Family] = FAMILIES
    compares: bool = False  # The stranger's requests are sent about a missing repository too.

    @cached_property
    def requirements(self) -> set[str]:
        found = {id for turn in self.turns for it in self.families for id in turn.requirements(it)}
        return found | ({SAME_STATUS, SAME_WORDING} if self.compares else set())


def _career(
    source: Source,
    reads: Reach,
    writes: Reach,
    levels: Sequence[Level] = (READ, WRITE, ADMIN),
    refusals: Reach = ALL,
) -> list[Turn]:
    """What is refused at its end was allowed before, so that any cache of the backend holds it."""
    steps = [*((Case.TOO_LOW, level) for level in levels), (Case.REVOKED, NONE)]
    return [Turn("bob", *step, reads, writes, source, refusals=refusals) for step in steps]


def _needs_an_admin(family: Family) -> bool:
    return any(act.needs is ADMIN for act in family.acts)


def _by_default(level: Level, families: Sequence[Family]) -> Trial:
    turn = Turn("bob", Case.TOO_LOW, level, FIRST, CORE, "default")
    return Trial(f"default-{level.word}", [turn], org=level, families=families)


_INTRUDERS = [Turn(part, Case.OUTSIDE) for part in (STRANGER, ANONYMOUS, BAD_TOKEN)]
_INVITED = Turn(INVITEE, Case.OUTSIDE, invited=True)
TRIALS = (
    Trial(
        "personal",
        [*_INTRUDERS, _INVITED, Turn("bob", Case.ELSEWHERE), *_career("direct", ALL, ALL)],
        compares=True,
    ),
    Trial(
        "organization",
        [
            _INVITED,  # A member too, so the next turn is for a backend that grants at once.
            Turn("bob", Case.OUTSIDE, refusals=NOTHING),
            *_career("direct", FIRST, FIRST, (READ, ADMIN), refusals=FIRST),  # Whole in the first.
            *_career("team", ALL, CORE),
        ],
        org=NONE,
    ),
    _by_default(READ, FAMILIES),
    _by_default(WRITE, [it for it in FAMILIES if it in BASICS or _needs_an_admin(it)]),
    Trial(
        "default-admin",
        [
            Turn("erin", Case.OUTSIDE, source="default", invited=True),
            Turn("erin", Case.TOO_LOW, ADMIN, ALL, CORE, "default"),
            Turn("erin", Case.REVOKED, source="default"),
        ],
        org=ADMIN,
    ),
    Trial(
        "public",
        [Turn(part, Case.PUBLIC_WRITE, READ) for part in (STRANGER, ANONYMOUS)],
        private=False,
    ),
    Trial("read-state", [*_INTRUDERS, *_career("direct", ALL, ALL, [READ])], families=[READ_STATE]),
    Trial("governing", _INTRUDERS, org="spare", families=[GOVERNING]),
)
