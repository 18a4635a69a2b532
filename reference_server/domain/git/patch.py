"""Changes in the unified format that `git apply` reads."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from email.utils import format_datetime
from typing import Self

from reference_server.domain.git.lines import Edit, edits, is_text, split_lines
from reference_server.domain.git.objects import NULL_SHA, Change, Commit

_CONTEXT = 3
_NEEDS_ESCAPE = re.compile(rb'[^ -~]|["\\]')


@dataclass(frozen=True, slots=True)
class FileDiff:
    change: Change
    additions: int
    deletions: int
    hunks: bytes | None  # None for a binary file.

    @classmethod
    def between(cls, change: Change, old: bytes, new: bytes) -> Self:
        if not (is_text(old) and is_text(new)):
            return cls(change, 0, 0, None)
        lines = split_lines(old)
        found = edits(lines, split_lines(new))
        return cls(
            change,
            additions=sum(len(edit.lines) for edit in found),
            deletions=sum(edit.end - edit.start for edit in found),
            hunks=b"".join(_hunks(lines, found)),
        )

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


def _hunks(old: Sequence[bytes], found: list[Edit]) -> Iterator[bytes]:
    groups: list[list[Edit]] = []
    for edit in found:
        if not groups or edit.start - groups[-1][-1].end > 2 * _CONTEXT:
            groups.append([])
        groups[-1].append(edit)
    shift = 0
    for group in groups:
        start, end = max(group[0].start - _CONTEXT, 0), min(group[-1].end + _CONTEXT, len(old))
        growth = sum(len(edit.lines) - (edit.end - edit.start) for edit in group)
        yield b"@@ -%b +%b @@\n" % (_span(start, end), _span(start + shift, end + shift + growth))
        shift += growth
        for edit in group:
            yield from _marked(b" ", old[start : edit.start])
            yield from _marked(b"-", old[edit.start : edit.end])
            yield from _marked(b"+", edit.lines)
            start = edit.end
        yield from _marked(b" ", old[start:end])


def _span(start: int, end: int) -> bytes:
    if end - start == 1:
        return b"%d" % end
    return b"%d,%d" % (start + 1 if end > start else start, end - start)


def _marked(mark: bytes, lines: Sequence[bytes]) -> Iterator[bytes]:
    for line in lines:
        yield mark + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")
