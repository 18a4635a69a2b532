"""What changed between two conformance reports."""

from dataclasses import dataclass
from typing import Literal

import msgspec

from conformance.report.model import Outcome
from conformance.spec.catalogue import Strength

Kind = Literal["Regressions", "Fixes", "Other changes", "Added", "Removed"]
_BROKEN = ("failed", "known-failure")


class Entry(msgspec.Struct):
    """The least that any release writes about a requirement."""

    id: str
    level: Strength
    outcome: Outcome
    text: str = ""


class Outcomes(msgspec.Struct):
    verdict: str
    requirements: list[Entry]


@dataclass(frozen=True)
class Change:
    requirement: Entry
    old: Outcome | None
    new: Outcome | None

    @property
    def kind(self) -> Kind:
        if self.new is None:
            return "Removed"
        if self.old is None:
            return "Added"
        if self.old == "passed" or (self.new in _BROKEN and self.old not in _BROKEN):
            return "Regressions"
        return "Fixes" if self.new == "passed" and self.old in _BROKEN else "Other changes"


def changes(old: Outcomes, new: Outcomes) -> list[Change]:
    before, after = ({e.id: e.outcome for e in report.requirements} for report in (old, new))
    entries = {entry.id: entry for entry in (*old.requirements, *new.requirements)}
    return [
        Change(entry, before.get(id), after.get(id))
        for id, entry in entries.items()
        if before.get(id) != after.get(id)
    ]
