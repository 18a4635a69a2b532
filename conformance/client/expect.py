"""Demands on values. Checks use these and not `assert`, so a failure says what and why."""

import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from os.path import commonprefix
from typing import Any

from conformance.client.redaction import one_line, redact, show
from conformance.errors import Violation

_CONTEXT = 40


def around_difference(wanted: str, got: str, limit: int = 300) -> tuple[str, str]:
    """Both texts cut to about `limit`, so that the first place where they differ stays."""
    start = len(commonprefix([wanted, got])) - min(_CONTEXT, limit // 3)  # noqa: RUF071 - not paths.
    if start > 0 and max(len(wanted), len(got)) > limit:
        wanted, got = f"...{wanted[start:]}", f"...{got[start:]}"
    return one_line(wanted, limit), one_line(got, limit)


@dataclass(frozen=True)
class expect:  # noqa: N801 - it reads as a verb.
    """`expect("the title", memory.title).equals("Deploys freeze on Fridays")`"""

    subject: str
    value: Any

    def equals(self, wanted: object) -> None:
        if self.value == wanted:
            return
        if isinstance(wanted, str) and isinstance(self.value, str):
            self._fail_at_first_difference(redact(wanted), redact(self.value))
        self._fail_around_difference(wanted, self.value)

    def differs_from(self, other: object) -> None:
        if self.value == other:
            self._fail(f"not to be {show(other)}")

    def is_one_of(self, *allowed: object) -> None:
        if self.value not in allowed:
            self._fail("to be " + " or ".join(map(show, allowed)))

    def contains(self, *wanted: object) -> None:
        for item in wanted:
            if item not in self._collection():
                self._fail(f"to contain {show(item)}")

    def lacks(self, *unwanted: object) -> None:
        for item in unwanted:
            if item in self._collection():
                self._fail(f"not to contain {show(item)}")

    def holds_exactly(self, wanted: Iterable[object]) -> None:
        """The same items, as often, in any order."""
        items = list(wanted)
        if Counter(map(repr, self._collection())) != Counter(map(repr, items)):
            got = sorted(self._collection(), key=repr)
            self._fail_around_difference(sorted(items, key=repr), got, ", in any order")

    def satisfies(self, description: str, test: Callable[[Any], object]) -> None:
        """`description` continues the subject: "to be positive"."""
        if not test(self.value):
            self._fail(description)

    def _collection(self) -> Collection[object]:
        if not isinstance(self.value, Collection):
            raise Violation(f"{self.subject} to be a list or text", show(self.value))
        return self.value

    def _fail(self, demand: str) -> None:
        raise Violation(f"{self.subject} {demand}", show(self.value))

    def _fail_around_difference(self, wanted: object, got: object, remark: str = "") -> None:
        expected, came = around_difference(show(wanted, sys.maxsize), show(got, sys.maxsize))
        raise Violation(f"{self.subject} to be {expected}{remark}", came)

    def _fail_at_first_difference(self, wanted: str, got: str) -> None:
        start = len(commonprefix([wanted, got])) - _CONTEXT  # noqa: RUF071 - not paths.
        if start > 0:
            where = f"{self.subject}, from character {start:,} of {len(wanted):,},"
            raise Violation(f"{where} to be {show(wanted[start:])}", show(got[start:]))
