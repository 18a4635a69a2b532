"""Differences between texts. No line of the scenes' files moves, so all diffs agree."""

import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO

from conformance.model import history
from conformance.model.files import Changes, Entry, File, Files, entry_of, file_of
from conformance.model.state import Open

_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@.*\n", re.MULTILINE)
_NO_NEWLINE = re.compile(r"\n\\ .*\n")
_PARAGRAPHS = b"\n\n"
_HEADERS = {
    "previous_filename": r"rename from (.*)",
    "new_filename": r'rename to ([^"].*)',
    "old_mode": r"(?:old|deleted file) mode (\d+)",
    "new_mode": r"new (?:file )?mode (\d+)",
    "old_blob": r"index (\w+)\.\.",
    "new_blob": r"index \w+\.\.(\w+)",
    "binary": r"(Binary files|GIT binary patch)",
}


def _text(file: File | None) -> str:
    return entry_of(file or "").diffed


def _lines(text: str) -> list[str]:
    return list(StringIO(text, newline="\n"))


def gained(old: File | None, new: File | None) -> int:
    """How many lines. A file that is None does not exist."""
    return (Counter(_lines(_text(new))) - Counter(_lines(_text(old)))).total()


def totals(old: Files, changes: Changes) -> Iterator[tuple[int, int, int]]:
    """Files, added lines and deleted lines: if a rename is two changes, and if it is one."""
    for moves in ({}, history.renames(old, changes)):
        ends = {*moves, *moves.values()}
        pairs = [(old.get(path), it) for path, it in changes.items() if path not in ends]
        added = sum(gained(was, now) for was, now in pairs)
        yield len(pairs) + len(moves), added, sum(gained(now, was) for was, now in pairs)


def patch_between(old: File | None, new: File | None) -> Open:
    """A backend may give none, and may choose how much context it shows."""
    return Open(
        "a patch from the old text to the new",
        lambda patch: not patch or _patched(_lines(_text(old)), str(patch)) == _text(new),
    )


def _patched(old: list[str], patch: str) -> str | None:
    """None unless each hunk is where its header says, in both texts."""
    new: list[str] = []
    done = 0
    _, *parts = _HUNK.split(patch.removesuffix("\n") + "\n")
    for hunk in (parts[n : n + 5] for n in range(0, len(parts), 5)):
        start, count, new_start, new_count = (int(it or 1) for it in hunk[:4])
        lines = _lines(_NO_NEWLINE.sub("\0\n", hunk[4]))
        was, now = ([it[1:].removesuffix("\0\n") for it in lines if it[0] != sign] for sign in "+-")
        start -= bool(count)  # An empty range is named by the line before it.
        new += old[done:start]
        is_placed = done <= start and len(new) == new_start - bool(new_count)
        done = start + count
        if not (is_placed and old[start:done] == was and len(now) == new_count):
            return None
        new += now
    return "".join(new + old[done:])


def files_in(diff: str) -> Iterator[dict[str, str | None]]:
    """The parts of what `git diff` prints, as REST would list them."""
    for part in re.split(r"^diff --git ", diff, flags=re.MULTILINE)[1:]:
        header, at, hunks = part.partition("\n@@")
        said = {
            name: found[1] if (found := re.search(f"\n{pattern}", header)) else None
            for name, pattern in _HEADERS.items()
        }
        name = re.findall(r' "?b/(.*?)"?\n', f"{header}\n")[0]
        name = name.encode().decode("unicode_escape").encode("latin-1").decode()
        name = said.pop("new_filename") or name
        words = {"new file mode": "added", "deleted file mode": "removed", "rename to": "renamed"}
        status = next((it for word, it in words.items() if f"\n{word} " in header), "modified")
        # Only what has no lines may come without a hunk, so the patch is never empty.
        yield {**said, "filename": name, "status": status, "patch": f"\n{at}{hunks}"}


def merged(fork: Files, ours: Files, theirs: Changes) -> Changes:
    """What to change in `ours`. An edit follows its file, if the other side has moved that."""
    our_moves = {
        old: new for new, old in history.renames(fork, history.changes(fork, ours)).items()
    }
    their_moves = history.renames(fork, theirs)
    found: dict[str, File | None] = {}
    for path, file in theirs.items():
        origin = their_moves.get(path, path)
        own = ours.get(our_moves.get(origin, origin))
        if file is not None and own is not None and origin in fork:
            file = _both(*map(entry_of, (fork[origin], own, file)))
        found[our_moves.get(path, path)] = file
    return found


def _both(old: Entry, ours: Entry, theirs: Entry) -> File:
    """Where both sides of a scene change a text, they change different paragraphs of it."""
    versions = [[it.content] for it in (old, ours, theirs)]
    if old.content not in (ours.content, theirs.content):
        versions = [it.content.split(_PARAGRAPHS) for it in (old, ours, theirs)]
    parts = (one if one != was else other for was, one, other in zip(*versions, strict=True))
    mode = ours.mode if ours.mode != old.mode else theirs.mode
    return file_of(Entry(mode, _PARAGRAPHS.join(parts)))
