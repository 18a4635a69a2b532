"""Reading, comparing and editing nested trees."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice

from reference_server.domain.errors import Refusal
from reference_server.domain.git.objects import MAX_TREE_PATHS, Change, Entry, Mode, PathConflict
from reference_server.storage.git import formats
from reference_server.storage.git.formats import EMPTY_TREE
from reference_server.storage.git.objects import Objects


def entry_at(objects: Objects, tree: str, path: str) -> Entry | None:
    entry: Entry | None = Entry(Mode.DIRECTORY, tree)
    for name in path.split("/") if path else ():
        if entry is None or not entry.is_directory:
            return None
        entry = formats.find_entry(objects.read(entry.sha, "tree"), name)
    return entry


def walk(objects: Objects, tree: str, prefix: str = "") -> Iterator[tuple[str, Entry]]:
    for name, entry in formats.parse_tree(objects.read(tree, "tree")).items():
        yield prefix + name, entry
        if entry.is_directory:
            yield from walk(objects, entry.sha, f"{prefix}{name}/")


def changes(objects: Objects, old: str, new: str) -> list[Change]:
    """List the files that differ, by path."""
    # A few trees that repeat each other can spell billions of paths.
    found = list(islice(_changes(objects, old, new, ""), MAX_TREE_PATHS + 1))
    if len(found) > MAX_TREE_PATHS:
        raise Refusal(f"More than {MAX_TREE_PATHS:,} paths differ")
    return sorted((c for c in found if c.old or c.new), key=lambda change: change.path)


def _changes(objects: Objects, old: str, new: str, prefix: str) -> Iterator[Change]:
    before, after = objects.read(old, "tree"), objects.read(new, "tree")
    for name, was, now in formats.changed_entries(before, after):
        yield Change(prefix + name, _file(was), _file(now))
        if _subtree(was) != _subtree(now):
            yield from _changes(objects, _subtree(was), _subtree(now), f"{prefix}{name}/")


def with_renames(found: list[Change]) -> list[Change]:
    """Join each removal to an addition of the very same content."""
    removed = {change.old: change.path for change in found if change.old and not change.new}
    joined = [
        Change(change.path, change.new, change.new, removed.pop(change.new))
        if change.new and not change.old and change.new in removed
        else change
        for change in found
    ]
    sources = {change.renamed_from for change in joined}
    return [change for change in joined if change.path not in sources]


def edit(objects: Objects, tree: str, files: Mapping[str, Entry | None], prefix: str = "") -> str:
    """Stage a tree with these files set or removed. Directories come and go as needed."""
    data = objects.read(tree, "tree")
    by_name: defaultdict[str, dict[str, Entry | None]] = defaultdict(dict)
    for path, entry in files.items():
        name, _, rest = path.partition("/")
        by_name[name][rest] = entry
    edited: dict[str, Entry | None] = {}
    for name, below in by_name.items():
        current = formats.find_entry(data, name)
        file = below.pop("", _file(current))
        directory = _subtree(current)
        if below:
            directory = edit(objects, directory, below, f"{prefix}{name}/")
        if file and directory != EMPTY_TREE:
            raise PathConflict(prefix + name)
        edited[name] = file if directory == EMPTY_TREE else Entry(Mode.DIRECTORY, directory)
    return objects.stage("tree", formats.edit_entries(data, edited))


def _subtree(entry: Entry | None) -> str:
    return entry.sha if entry and entry.is_directory else EMPTY_TREE


def _file(entry: Entry | None) -> Entry | None:
    return None if entry and entry.is_directory else entry
