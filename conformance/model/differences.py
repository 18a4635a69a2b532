"""How what a backend shows differs from what the model expects."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from conformance.model.state import Fields, Key, Open, State

# Facts that a look gathers, and that no write changes. Events have a rule of their own.
_NOT_COMPARED = ("commit", "person", "scene", "log")
# A change to one of these says nothing about when its neighbours were last changed.
_INDEPENDENT = ("issue", "comment", "page")
MISSING, SURPLUS = ("to be there", "none"), ("not to be there", "that it is")


@dataclass(frozen=True)
class Difference:
    key: Key
    field: str  # Empty if the thing itself is missing, or should be.
    expected: Any
    got: Any


def between(
    before: State, expected: State, observed: State, subject: Key | None = None
) -> list[Difference]:
    """`subject` is what the write was about. There is none if nothing should have changed."""
    found = [
        Difference(key, "", *(MISSING if key in expected else SURPLUS))
        for key in {**expected, **observed}
        if (key in expected) != (key in observed)
    ]
    for key in (key for key in expected if key in observed):
        # Some servers omit a field once it is empty.
        shown = dict.fromkeys(before.get(key, ())) | observed[key]
        untouched = key in before and expected[key] == before[key] and key != subject
        still = untouched and key.kind in _INDEPENDENT and (not subject or subject.kind == key.kind)
        for name, wanted in expected[key].items():
            if name in shown and not _holds(name, wanted, shown[name], still):
                found.append(Difference(key, name, wanted, shown[name]))
    return [it for it in found if it.key.kind not in _NOT_COMPARED]


def at_a_door(
    key: Key, stored: Fields, shown: Fields, skipped: Container[str]
) -> Iterator[Difference]:
    """Where another view of a thing contradicts the stored one. It may show less."""
    for name in (name for name in shown if name in stored and name not in skipped):
        wanted, got = stored[name], shown[name]
        if name.endswith("_at") and isinstance(wanted, str) and got:
            # One door may round a time that another cuts.
            apart = datetime.fromisoformat(wanted) - datetime.fromisoformat(got)
            if abs(apart.total_seconds()) <= 1:
                continue
        if not matches(wanted, got):
            yield Difference(key, name, wanted, got)


def matches(wanted: Any, got: Any) -> bool:
    if isinstance(wanted, Open):
        return wanted.accepts(got)
    return bool(wanted == got) or not (wanted or got)


def _holds(name: str, wanted: Any, got: Any, still: bool) -> bool:
    if name == "updated_at" and isinstance(wanted, str) and got:
        return bool(got == wanted if still else got >= wanted)
    if name == "thread":  # A comment that is missing is one difference, not two.
        return [it for it in wanted if it in (got or ())] == [
            it for it in got or () if it in wanted
        ]
    return matches(wanted, got)
