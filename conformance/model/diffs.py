"""Differences between texts. No line of the scenes' files repeats or moves, so all diffs agree."""

import re
from collections.abc import Iterator
from io import StringIO

from conformance.model.history import Changes, Files
from conformance.model.state import Open

_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@.*\n", re.MULTILINE)
_NO_NEWLINE = re.compile(r"\n\\ .*\n")
_PARAGRAPHS = "\n\n"


def _lines(text: str | None) -> list[str]:
    return list(StringIO(text or "", newline="\n"))


def gained(old: str | None, new: str | None) -> int:
    """How many lines. A text that is None does not exist."""
    return len(set(_lines(new)) - set(_lines(old)))


def patch_between(old: str | None, new: str | None) -> Open:
    """A backend may give none, and may choose how much context it shows."""
    return Open(
        "a patch from the old text to the new",
        lambda patch: not patch or _patched(_lines(old), str(patch)) == (new or ""),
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


def files_in(diff: str) -> Iterator[dict[str, str]]:
    """The parts of what `git diff` prints, as REST would list them."""
    for part in re.split(r"^diff --git ", diff, flags=re.MULTILINE)[1:]:
        header = part.partition("\n@@")[0]
        names = re.findall(r'^(?:--- "?a|\+\+\+ "?b)/(.*?)"?\t?$', header, re.MULTILINE)
        name = names[-1].encode().decode("unicode_escape").encode("latin-1").decode()
        is_new, is_gone = (f"\n{word} file mode " in header for word in ("new", "deleted"))
        status = "added" if is_new else "removed" if is_gone else "modified"
        yield {"filename": name, "status": status, "patch": part}


def merged(fork: Files, ours: Files, theirs: Changes) -> Changes:
    """Where both sides of a scene change a file, they change different paragraphs of it."""

    def both(*texts: str) -> str:
        versions = zip(*(it.split(_PARAGRAPHS) for it in texts), strict=True)
        return _PARAGRAPHS.join(one if one != old else other for old, one, other in versions)

    return {
        path: both(fork[path], ours[path], text)
        if text and path in fork and ours.get(path, fork[path]) != fork[path]
        else text
        for path, text in theirs.items()
    }
