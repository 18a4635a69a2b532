"""Git as plain values. Object ids are 40 lower-case hex digits."""

from datetime import datetime
from enum import IntEnum, StrEnum
from typing import Literal

from msgspec import Struct

from reference_server.domain.errors import Conflict, NotFound, Refusal

NULL_SHA = "0" * 40
BRANCHES = "refs/heads/"
TAGS = "refs/tags/"
PULLS = "refs/pull/"

MAX_PUSH_BYTES = 256 * 2**20
MAX_INFLATED_BYTES = 2**30
MAX_OBJECT_BYTES = 64 * 2**20
MAX_PUSH_OBJECTS = 250_000
MAX_NEGOTIATION_BYTES = 8 * 2**20
MAX_TREE_DEPTH = 100
MAX_TREE_PATHS = 200_000

ObjectType = Literal["commit", "tree", "blob", "tag"]


class GitKind(StrEnum):
    """The three Git repositories behind one `OWNER/REPO`."""

    CODE = "code"
    WIKI = "wiki"
    ISSUES = "issues"


class Mode(IntEnum):
    FILE = 0o100644
    EXECUTABLE = 0o100755
    SYMLINK = 0o120000
    DIRECTORY = 0o040000
    SUBMODULE = 0o160000

    @property
    def object_type(self) -> ObjectType:
        if self is Mode.DIRECTORY:
            return "tree"
        return "commit" if self is Mode.SUBMODULE else "blob"


class Entry(Struct, frozen=True):
    """What a tree holds under one name."""

    mode: Mode
    sha: str

    @property
    def is_directory(self) -> bool:
        return self.mode is Mode.DIRECTORY


class Signature(Struct, frozen=True):
    name: str
    email: str
    at: datetime


class Commit(Struct, frozen=True):
    sha: str
    tree: str
    parents: tuple[str, ...]
    author: Signature
    committer: Signature
    message: str


class Tag(Struct, frozen=True):
    sha: str
    name: str
    target: str
    target_type: ObjectType
    tagger: Signature
    message: str


class Change(Struct, frozen=True):
    """One file before and after. `None` means that it is absent."""

    path: str
    old: Entry | None
    new: Entry | None
    renamed_from: str | None = None


class RefUpdate(Struct, frozen=True):
    """Move `name` from `old` to `new`. `None` means that the ref is absent."""

    name: str
    old: str | None
    new: str | None


class MissingObject(NotFound):
    def __init__(self, sha: str, wanted: str = "object") -> None:
        super().__init__(f"This repository has no {wanted} {sha}")


class StaleRef(Conflict):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} was changed by another write: fetch first")


class PathConflict(Refusal):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path!r} cannot be both a file and a directory")
        self.path = path


class MergeConflict(Conflict):
    def __init__(self, path: str) -> None:
        super().__init__(f"Merge conflict in {path!r}")


def printable(path: str) -> str:
    """Return a path as valid Unicode: Git allows names that are not UTF-8."""
    return path.encode(errors="surrogateescape").decode(errors="replace")
