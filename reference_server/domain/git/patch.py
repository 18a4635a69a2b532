"""Changes in the unified format that `git apply` reads."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from email.utils import format_datetime
from typing import Self

from msgspec import Struct

from reference_server.domain.git.lines import LineMatcher, is_text, split_lines
from reference_server.domain.git.objects import NULL_SHA, Change, Commit

_CONTEXT = 3
_NEEDS_ESCAPE = re.compile(rb'[^ -~]|["\\]')


class FileDiff(Struct, frozen=True):
    change: Change
    additions: int
    deletions: int
    hunks: bytes | None  # None for a binary file.

    @classmethod
    def between(cls, change: Change, old: bytes, new: bytes) -> Self:
        if not (is_text(old) and is_text(new)):
            return cls(change, 0, 0, None)
        lines = list(_hunks(split_lines(old), split_lines(new)))
        marks = Counter(line[:1] for line in lines)
        return cls(change, marks[b"+"], marks[b"-"], b"".join(lines))

    @property
    def status(self) -> str:
        if self.change.renamed_from:
            return "renamed"
        if self.change.old is None:
            return "added"
        return "modified" if self.change.new else "removed"

    def unified(self) -> bytes:
        header = "".join(f"{line}\n" for line in self._header())
        return header.encode() + (self.hunks or b"")

    def _header(self) -> Iterator[str]:
        old, new, path = self.change.old, self.change.new, self.change.path
        old_path = self.change.renamed_from or path
        before, after = _quoted(f"a/{old_path}"), _quoted(f"b/{path}")
        yield f"diff --git {before} {after}"
        if old and new and old.mode != new.mode:
            yield from (f"old mode {old.mode:o}", f"new mode {new.mode:o}")
        if new and not old:
            before = "/dev/null"
            yield f"new file mode {new.mode:o}"
        if old and not new:
            after = "/dev/null"
            yield f"deleted file mode {old.mode:o}"
        if old_path != path:
            if old and new and old.sha == new.sha:
                yield "similarity index 100%"
            yield from (f"rename from {_quoted(old_path)}", f"rename to {_quoted(path)}")
        old_sha, new_sha = (entry.sha if entry else NULL_SHA for entry in (old, new))
        if old_sha == new_sha:
            return
        mode = f" {new.mode:o}" if old and new and old.mode == new.mode else ""
        yield f"index {old_sha[:7]}..{new_sha[:7]}{mode}"
        if self.hunks is None:
            yield f"Binary files {before} and {after} differ"
        elif self.hunks:
            yield from (f"--- {before}", f"+++ {after}")


def mailed(commit: Commit, files: Sequence[FileDiff]) -> bytes:
    """A commit as a message that `git am` reads."""
    subject, _, body = commit.message.strip().partition("\n\n")
    head = (
        f"From {commit.sha} Mon Sep 17 00:00:00 2001\n"  # Git knows its own mail by this date.
        f"From: {commit.author.name} <{commit.author.email}>\n"
        f"Date: {format_datetime(commit.author.at)}\n"
        f"Subject: [PATCH] {' '.join(subject.split())}\n"
        "Content-Type: text/plain; charset=UTF-8\n"
        f"\n{body}\n---\n"
    )
    return b"".join([head.encode(errors="replace"), *(file.unified() for file in files), b"\n"])


def _quoted(path: str) -> str:
    raw = path.encode(errors="surrogateescape")
    escaped, count = _NEEDS_ESCAPE.subn(lambda match: b"\\%03o" % match[0][0], raw)
    return f'"{escaped.decode()}"' if count else path


def _hunks(old: Sequence[bytes], new: Sequence[bytes]) -> Iterator[bytes]:
    for group in LineMatcher(None, old, new).get_grouped_opcodes(_CONTEXT):
        first, last = group[0], group[-1]
        yield b"@@ -%b +%b @@\n" % (_span(first[1], last[2]), _span(first[3], last[4]))
        for verb, start, end, new_start, new_end in group:
            yield from _marked(b" " if verb == "equal" else b"-", old[start:end])
            if verb != "equal":
                yield from _marked(b"+", new[new_start:new_end])


def _span(start: int, end: int) -> bytes:
    if end - start == 1:
        return b"%d" % end
    return b"%d,%d" % (start + 1 if end > start else start, end - start)


def _marked(mark: bytes, lines: Sequence[bytes]) -> Iterator[bytes]:
    for line in lines:
        yield mark + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")
