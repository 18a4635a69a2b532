"""Which requirements a run judges."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Literal

import msgspec

from conformance.errors import CannotJudge
from conformance.spec.catalogue import AREAS, Requirement, Strength, catalogue
from conformance.spec.clients import clients, requirements_of

Depth = Literal["smoke", "standard", "deep"]
Profile = Literal["clawmem", "github"]


class Selection(msgspec.Struct, frozen=True):
    depth: Depth = "standard"
    profile: Profile = "clawmem"
    areas: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    clients: tuple[str, ...] = ()
    levels: tuple[Strength, ...] = ()

    def requirements(self) -> list[Requirement]:
        """Those named by id, whatever the depth, and those of the named areas.

        The profile, the clients and the levels each narrow that down.
        """
        named = {find(id).id for id in self.ids}
        areas = {known("area", area.lower(), AREAS) for area in self.areas}
        if not named and not areas:
            areas = set(AREAS)
        needed = {id for name in self.clients for id in requirements_of(client_named(name))}
        chosen = [
            r
            for r in catalogue().values()
            if r.id in named or (r.area in areas and (r.smoke or self.depth != "smoke"))
            if r.backed_by_github or self.profile != "github"
            if r.id in needed or not self.clients
            if r.level in self.levels or not self.levels
        ]
        if not chosen:
            scope = f"at depth {self.depth} in the profile {self.profile}"
            for kind, names in (("client", self.clients), ("level", self.levels)):
                scope += f" for the {kind} {' or '.join(names)}" if names else ""
            raise CannotJudge(f"no requirement is selected {scope}")
        return chosen


def client_named(name: str) -> str:
    return known("client", name.strip().lower(), clients())


def find(id: str) -> Requirement:
    return catalogue()[known("requirement", id.strip().upper(), catalogue())]


def known(kind: str, name: str, choices: Collection[str]) -> str:
    """Return `name` if it is one of `choices`; otherwise suggest the nearest."""
    if name in choices:
        return name
    hint = "".join(f"; did you mean {near}?" for near in get_close_matches(name, choices, n=1))
    raise CannotJudge(f"unknown {kind} {name!r}{hint}")
