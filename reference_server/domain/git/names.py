"""Which file paths and ref names Git accepts."""

import re

from reference_server.domain.errors import Refusal
from reference_server.domain.git.objects import BRANCHES, MAX_TREE_DEPTH, TAGS

MAX_NAME_BYTES = 255

# macOS ignores these characters in a file name.
_INVISIBLE = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
# Windows also splits at a backslash, has short names and ignores what follows.
_GIT_DIRECTORY = re.compile(r"(^|\\)(\.git|git~1)[. ]*($|[:\\])", re.IGNORECASE)
_GITMODULES = re.compile(r"(^|\\)(\.gitmodules|gitmod~[1-4]|gi7eba~\d)[. ]*($|:)", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_BAD_IN_REF = re.compile(r"[\x00-\x20\x7f~^:?*\[\\\ufffd]|\.\.|@\{|//|/\.|\.lock(/|$)|[./]$")


def is_safe_name(name: str) -> bool:
    """Whether a checkout of this tree entry stays inside the work tree on every system."""
    return not (
        name in ("", ".", "..") or "/" in name or _GIT_DIRECTORY.search(_INVISIBLE.sub("", name))
    )


def is_gitmodules(name: str) -> bool:
    return bool(_GITMODULES.search(_INVISIBLE.sub("", name)))


def check_path(path: str) -> None:
    """Refuse a path that the server should not write."""
    names = path.split("/")
    if len(names) > MAX_TREE_DEPTH:
        raise Refusal(f"A path may have at most {MAX_TREE_DEPTH} segments")
    for name in names:
        if not is_safe_name(name) or "\\" in name or _CONTROL.search(name):
            raise Refusal(f"A path may not have the segment {name!r}")
        if len(name.encode()) > MAX_NAME_BYTES:
            raise Refusal(f"A path's segment may have at most {MAX_NAME_BYTES} bytes")


def spellings(name: str) -> list[str]:
    """The refs that a short name may mean, the likeliest first."""
    return [prefix + name for prefix in ("", "refs/", BRANCHES, TAGS)]


def check_ref_name(name: str) -> None:
    if not name.startswith("refs/") or name.count("/") < 2:
        raise Refusal(f"A ref's name looks like refs/heads/main, not {name!r}")
    if len(name.encode()) > MAX_NAME_BYTES:
        raise Refusal(f"A ref's name may have at most {MAX_NAME_BYTES} bytes")
    if _BAD_IN_REF.search(name) or name == "refs/heads/HEAD":
        raise Refusal(f"{name!r} is not a valid ref name")
