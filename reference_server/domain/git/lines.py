"""Comparing and merging files line by line."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from io import BytesIO
from typing import NamedTuple

# difflib is quadratic at worst. Past the first size it skips very common lines, and past the
# second the changed region counts as one edit.
_EXACT_LINES = 1_000
_MATCHED_LINES = 20_000
_MAX_TEXT_BYTES = 8 * 2**20


class Edit(NamedTuple):
    """Replace the old lines `[start:end]` with `lines`."""

    start: int
    end: int
    lines: Sequence[bytes]


def is_text(content: bytes) -> bool:
    return len(content) <= _MAX_TEXT_BYTES and b"\0" not in content[:8000]


def split_lines(content: bytes) -> list[bytes]:
    """Split after each line feed only, as Git does."""
    return BytesIO(content).readlines()


def edits(old: Sequence[bytes], new: Sequence[bytes]) -> list[Edit]:
    head = _common_length(old, new)
    old, new = old[head:], new[head:]
    tail = _common_length(old[::-1], new[::-1])
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    size = max(len(old), len(new))
    if size > _MATCHED_LINES:
        return [Edit(head, head + len(old), new)]
    opcodes = SequenceMatcher(None, old, new, autojunk=size > _EXACT_LINES).get_opcodes()
    return [
        Edit(head + start, head + end, new[new_start:new_end])
        for verb, start, end, new_start, new_end in opcodes
        if verb != "equal"
    ]


def merge_lines(base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """Apply both sides' edits, or return None if they overlap or touch and disagree."""
    if not all(map(is_text, (base, ours, theirs))):
        return None
    lines = split_lines(base)
    sides = edits(lines, split_lines(ours)), edits(lines, split_lines(theirs))
    merged: list[bytes] = []
    position = 0
    for start, end, by_side in _regions(*sides):
        versions = {_applied(lines, start, end, side) for side in by_side if side}
        if len(versions) > 1:
            return None
        merged += [*lines[position:start], *versions]
        position = end
    return b"".join(merged + lines[position:])


def _common_length(old: Sequence[bytes], new: Sequence[bytes]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))


def _regions(ours: list[Edit], theirs: list[Edit]) -> Iterator[tuple[int, int, list[list[Edit]]]]:
    """Group edits that overlap or touch, keeping each side's apart."""
    pending = [(edit, side) for side, found in enumerate((ours, theirs)) for edit in found]
    pending.sort(reverse=True)
    while pending:
        start = end = pending[-1][0].start
        by_side: list[list[Edit]] = [[], []]
        while pending and pending[-1][0].start <= end:
            edit, side = pending.pop()
            by_side[side].append(edit)
            end = max(end, edit.end)
        yield start, end, by_side


def _applied(lines: list[bytes], start: int, end: int, changes: list[Edit]) -> bytes:
    result: list[bytes] = []
    for edit in changes:
        result += [*lines[start : edit.start], *edit.lines]
        start = edit.end
    return b"".join(result + lines[start:end])
