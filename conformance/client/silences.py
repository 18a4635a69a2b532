"""Keeps a backend that does not answer from costing one timeout for every check."""

import time
from collections import Counter

from conformance.errors import TargetDown, Unjudged

_MOST_IN_A_ROW = 3
_MOST_IN_ALL = 20


class Silences:
    """Requests that timed out, by route."""

    def __init__(self) -> None:
        self.in_a_row: Counter[str] = Counter()
        self._in_all = 0
        self._latest = 0.0

    def admit(self, route: str) -> None:
        if self._in_all >= _MOST_IN_ALL:
            raise TargetDown(f"the target left {_MOST_IN_ALL} requests unanswered")
        if self.in_a_row[route] >= _MOST_IN_A_ROW:
            raise Unjudged(f"{route} timed out {_MOST_IN_A_ROW} times in a row, and is left alone")

    def timed_out(self, route: str, began: float) -> None:
        if began > self._latest:  # Requests that waited together count as one.
            self._latest = time.monotonic()
            self.in_a_row[route] += 1
            self._in_all += 1

    def answered(self, route: str) -> None:
        self.in_a_row.pop(route, None)
