"""The catalogue of requirements, read from the TOML files beside this module."""

from functools import cache
from importlib.resources import files
from typing import Literal, get_args

import msgspec

AREAS = (
    "identity", "repos", "issues", "labels", "comments", "search", "orgs", "access", "protocol",
    "wiki", "git", "pulls", "graphql", "oauth", "workspace", "contract", "lifecycle", "scenarios",
)  # fmt: skip

Capability = Literal[
    "self-registration",
    "ranked-recall",
    "semantic-search",
    "memory-history",
    "agent-binding",
    "presence",
    "read-state",
]
CAPABILITIES: tuple[Capability, ...] = get_args(Capability)

Strength = Literal["MUST", "SHOULD"]
Confirmation = Literal["client", "peer", "read"]
CONFIRMATIONS: dict[Confirmation, str] = {
    "client": "a real client was run and relies on it",
    "peer": "its check passed on a server that others wrote",
    "read": "read in its sources only",
}


class Citation(msgspec.Struct, frozen=True, omit_defaults=True):
    title: str
    place: str
    url: str | None = None

    def __str__(self) -> str:
        return f'"{self.title}", {self.place}'


class Requirement(msgspec.Struct, frozen=True):
    id: str
    area: str
    level: Strength
    text: str
    sources: tuple[Citation, ...]
    confirmed: Confirmation
    capability: Capability | None
    smoke: bool
    backed_by_github: bool


class _Source(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    url: str | None = None
    github: bool = False


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    level: Strength
    text: str
    sources: list[str]
    confirmed: Confirmation = "read"
    capability: Capability | None = None
    smoke: bool = False


@cache
def catalogue() -> dict[str, Requirement]:
    """Every requirement by id, in the order of `AREAS`."""
    here = files(__package__)
    sources = msgspec.toml.decode((here / "sources.toml").read_bytes(), type=dict[str, _Source])
    found: dict[str, Requirement] = {}
    for file in (here / "requirements").iterdir():
        for id, entry in msgspec.toml.decode(file.read_bytes(), type=dict[str, _Entry]).items():
            if id in found:
                raise ValueError(f"{id} is defined twice, once in {file.name}")
            found[id] = _requirement(id, entry, sources)
    return {id: found[id] for id in sorted(found, key=lambda id: (AREAS.index(found[id].area), id))}


def _requirement(id: str, entry: _Entry, sources: dict[str, _Source]) -> Requirement:
    cited = [(sources[key], place) for key, place in (s.split(": ", 1) for s in entry.sources)]
    return Requirement(
        id=id,
        area=id.partition("-")[0].lower(),
        level=entry.level,
        text=entry.text,
        sources=tuple(
            Citation(source.title, place, place if place.startswith("https://") else source.url)
            for source, place in cited
        ),
        confirmed=entry.confirmed,
        capability=entry.capability,
        smoke=entry.smoke,
        backed_by_github=any(source.github for source, _ in cited),
    )
