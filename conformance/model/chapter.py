"""A part of the sweep: a scene to furnish, the writes to judge in it, and the doors to ask."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from conformance.model.command import EFFECT, Command, Pause, law
from conformance.model.query import Query
from conformance.model.state import State


class Place(Enum):
    ALONE = auto()
    STANDING_ORG = auto()  # Other checks use it meanwhile. Bob and carol are members.
    SPARE_ORG = auto()  # Lent to this chapter alone.


@dataclass(frozen=True)
class Chapter:
    name: str
    kinds: Sequence[str]  # What is looked at after each step.
    furnishing: Sequence[Command]
    steps: Sequence[Command] = ()
    doors: Sequence[Query] = ()
    # Before the steps, each of these rounds is carried out unjudged, and the doors must follow it.
    meanwhile: Sequence[Sequence[Command]] = ()
    varied: Sequence[Query] = ()  # Asked at the end, in every combination of their parameters.
    levels: Sequence[str] = ()  # The requirements for the doors at which levels are tried.
    # The requirement that a repository furnished alike stays as it is, by kind or else under "".
    neighbour: Mapping[str, str] = field(default_factory=dict)
    faces: bool = False  # Whether each object in its replies is also judged by itself.
    place: Place = Place.ALONE
    guests: Sequence[str] = ("bob",)
    capability: str = ""
    undoing: Callable[[State], Sequence[Command]] = lambda start: ()  # For what was only lent.

    @property
    def furnished_kinds(self) -> set[str]:
        made = {command.subject.kind for command in self.furnishing} - {"invitation"}
        return {*self.kinds, *made, "grant"}

    @property
    def law(self) -> str:
        """That its steps change nothing else: the law of the area that most of them are in."""
        areas = Counter(it.area for it in self.steps if not isinstance(it, Pause))
        return law(areas.most_common(1)[0][0], EFFECT) if areas else ""

    @property
    def requirements(self) -> set[str]:
        found = {*self.neighbour.values(), *self.levels, self.law}
        found = found.union(*(step.requirements for step in self.steps))
        found = found.union(*(query.requirements for query in (*self.doors, *self.varied)))
        return found.union(*(query.requirements_of_choices for query in self.varied)) - {""}
