"""What changed between two revisions."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec.structs import asdict

from reference_server.domain.git.lines import LineMatcher, split_lines
from reference_server.domain.issues.issues import Revision

_CONTEXT_LINES = 3
_MAX_WORDWISE_BYTES = 4_000
_WORD = re.compile(rb"\s+|\S+")


Kind = Literal["same", "del", "ins"]


class Piece(NamedTuple):
    kind: Kind
    text: str


def between(before: Revision | None, after: Revision) -> dict[str, list[Piece]]:
    """Each field that differs."""
    old = _fields(before)
    new = {} if after.action == "comment_deleted" else _fields(after)
    pairs = {name: (old.get(name, ""), new.get(name, "")) for name in old | new}
    return {name: of_texts(*pair) for name, pair in pairs.items() if pair[0] != pair[1]}


def of_texts(old: str, new: str) -> list[Piece]:
    """Line by line, and word by word within a short change."""
    pieces = _pieces(split_lines(old.encode()), split_lines(new.encode()), are_lines=True)
    return [Piece(kind, b"".join(parts).decode()) for kind, parts in pieces if parts]


def _fields(revision: Revision | None) -> dict[str, str]:
    if revision and revision.comment:
        return {"comment": revision.comment.body}
    values = asdict(revision.issue) if revision and revision.issue else {}
    return {
        name.replace("_", " "): "  ".join(value) if isinstance(value, list) else str(value)
        for name, value in values.items()
        if value
    }


def _pieces(
    old: list[bytes], new: list[bytes], *, are_lines: bool
) -> Iterator[tuple[Kind, list[bytes]]]:
    for verb, start, end, new_start, new_end in LineMatcher(None, old, new).get_opcodes():
        before, after = old[start:end], new[new_start:new_end]
        if verb == "equal":
            if are_lines and len(before) > 2 * _CONTEXT_LINES + 1:
                before[_CONTEXT_LINES:-_CONTEXT_LINES] = ["⋮\n".encode()]
            yield "same", before
        elif are_lines and sum(map(len, before + after)) <= _MAX_WORDWISE_BYTES:
            words = (_WORD.findall(b"".join(side)) for side in (before, after))
            yield from _pieces(*words, are_lines=False)
        else:
            yield from (("del", before), ("ins", after))
