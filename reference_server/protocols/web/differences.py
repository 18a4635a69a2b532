"""What changed between two revisions."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import asdict

from reference_server.domain.git.lines import edits, split_lines
from reference_server.domain.issues.issues import Revision

_CONTEXT_LINES = 3
_MAX_WORDWISE_BYTES = 4_000
_WORD = re.compile(rb"\s+|\S+")


class Piece(NamedTuple):
    kind: Literal["same", "del", "ins"]
    text: str


def between(before: Revision | None, after: Revision) -> dict[str, list[Piece]]:
    """Each field that differs."""
    old = _fields(before)
    new = {} if after.action == "comment_deleted" else _fields(after)
    pairs = {name: (old.get(name, ""), new.get(name, "")) for name in old | new}
    return {name: of_texts(*pair) for name, pair in pairs.items() if pair[0] != pair[1]}


def of_texts(old: str, new: str) -> list[Piece]:
    """Line by line, and word by word within a short change."""
    pieces = []
    for same, removed, added in _runs(split_lines(old.encode()), split_lines(new.encode())):
        if len(same) > 2 * _CONTEXT_LINES + 1:
            same = [*same[:_CONTEXT_LINES], "⋮\n".encode(), *same[-_CONTEXT_LINES:]]
        pieces += _pieces(same, (), ())
        before, after = b"".join(removed), b"".join(added)
        if len(before) + len(after) > _MAX_WORDWISE_BYTES:
            pieces += _pieces((), removed, added)
            continue
        for run in _runs(_WORD.findall(before), _WORD.findall(after)):
            pieces += _pieces(*run)
    return pieces


def _fields(revision: Revision | None) -> dict[str, str]:
    if revision and revision.comment:
        return {"comment": revision.comment.body}
    values = asdict(revision.issue) if revision and revision.issue else {}
    return {
        name.replace("_", " "): "  ".join(value) if isinstance(value, list) else str(value)
        for name, value in values.items()
        if value
    }


def _runs(old: Sequence[bytes], new: Sequence[bytes]) -> Iterator[tuple[Sequence[bytes], ...]]:
    """What was kept, then removed, then added, again and again."""
    done = 0
    for start, end, added in edits(old, new):
        yield old[done:start], old[start:end], added
        done = end
    yield old[done:], (), ()


def _pieces(same: Sequence[bytes], removed: Sequence[bytes], added: Sequence[bytes]) -> list[Piece]:
    pieces = (
        Piece("same", b"".join(same).decode()),
        Piece("del", b"".join(removed).decode()),
        Piece("ins", b"".join(added).decode()),
    )
    return [piece for piece in pieces if piece.text]
