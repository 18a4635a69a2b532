"""Comparing files line by line."""

from collections.abc import Sequence
from difflib import Match, SequenceMatcher
from io import BytesIO

_MAX_TEXT_BYTES = 8 * 2**20
_EXACT_LINES = 1_000  # In a longer file, very common lines start no match.
_STEPS_PER_LINE = 500
_MOST_STEPS = 10_000_000


class LineMatcher(SequenceMatcher[bytes]):
    """difflib is cubic at worst. Once a linear budget is spent, what is left counts as changed."""

    a: Sequence[bytes]
    b: Sequence[bytes]
    b2j: dict[bytes, list[int]]

    def __init__(self, isjunk: None, a: Sequence[bytes], b: Sequence[bytes]) -> None:
        super().__init__(isjunk, a, b, autojunk=len(b) > _EXACT_LINES)
        self._steps_left = min(_STEPS_PER_LINE * (len(a) + len(b)), _MOST_STEPS)

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        if self._steps_left > 0:
            old, new = self.a[alo:ahi], self.b[blo:bhi]
            if head := _common_length(old, new):
                return Match(alo, blo, head)
            if tail := _common_length(old[::-1], new[::-1]):
                return Match(alo + len(old) - tail, blo + len(new) - tail, tail)
            self._steps_left -= len(new) + sum(1 + len(self.b2j.get(line, ())) for line in old)
        if self._steps_left <= 0:
            return Match(alo, blo, 0)
        return super().find_longest_match(alo, ahi, blo, bhi)


def is_text(content: bytes) -> bool:
    return len(content) <= _MAX_TEXT_BYTES and b"\0" not in content[:8000]


def split_lines(content: bytes) -> list[bytes]:
    """Split after each line feed only, as Git does."""
    return BytesIO(content).readlines()


def _common_length(old: Sequence[bytes], new: Sequence[bytes]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))
