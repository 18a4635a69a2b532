"""dulwich's merge base, walker, rename detection and line merge, over our objects.

It is slow to import, so callers import this module at first use.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, cast

from dulwich.diff_tree import CHANGE_RENAME, RenameDetector
from dulwich.graph import find_merge_base
from dulwich.merge import make_merge3
from dulwich.object_store import MemoryObjectStore
from dulwich.objects import ObjectID, RawObjectID, ShaFile
from dulwich.repo import MemoryRepo
from dulwich.walk import Walker

from reference_server.domain.git.lines import LineMatcher, is_text, split_lines
from reference_server.storage.git.objects import Objects
from reference_server.storage.git.packs import TYPE_NUMBERS

_MOST_RENAMES = 20  # Its square is how many pairs of files are compared for likeness.


class _Store(MemoryObjectStore):
    def __init__(self, objects: Objects) -> None:
        super().__init__()
        self._objects = objects

    def __getitem__(self, sha: ObjectID | RawObjectID) -> ShaFile:
        kind, data = self._objects.get(sha.decode())
        if kind == "commit":  # Git allows later headers that dulwich cannot read.
            data = data[: data.index(b"\n", data.index(b"\ncommitter ") + 1) + 1]
        return ShaFile.from_raw_string(TYPE_NUMBERS[kind], data, sha=ObjectID(sha))


def common_ancestors(objects: Objects, one: str, other: str) -> list[str]:
    """The merge bases, newest first. Where dates run backwards, some of their ancestors too."""
    repository = MemoryRepo()
    repository.object_store = _Store(objects)
    return [sha.decode() for sha in reversed(find_merge_base(repository, [_id(one), _id(other)]))]


def newest_first(
    objects: Objects, tip: str, parents_of: Callable[[str], Sequence[str]]
) -> Iterator[str]:
    walker = Walker(
        _Store(objects),
        [_id(tip)],
        get_parents=lambda commit: [_id(sha) for sha in parents_of(commit.id.decode())],
    )
    return (entry.commit.id.decode() for entry in walker)


def renames(objects: Objects, old_tree: str, new_tree: str) -> dict[str, str]:
    """The former path of each file that moved, perhaps with edits."""
    detector = RenameDetector(_Store(objects), max_files=_MOST_RENAMES)
    return {
        _path(change.new.path): _path(change.old.path)
        for change in detector.changes_with_renames(_id(old_tree), _id(new_tree))
        if change.type == CHANGE_RENAME and change.old and change.new
    }


def merge_lines(base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """Apply both sides' edits, or return None if they overlap or touch and disagree."""
    if not all(map(is_text, (base, ours, theirs))):
        return None
    sides = split_lines(base), split_lines(ours), split_lines(theirs)
    groups = list(make_merge3(*sides, sequence_matcher=cast("Any", LineMatcher)).merge_groups())
    if any(kind == "conflict" for kind, *_ in groups):
        return None
    return b"".join(line for _, lines, *_ in groups for line in lines)


def _id(sha: str) -> ObjectID:
    return ObjectID(sha.encode())


def _path(raw: bytes) -> str:
    return raw.decode(errors="surrogateescape")
