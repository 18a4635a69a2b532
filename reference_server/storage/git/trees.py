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


def changes_with_renames(objects: Objects, old: str, new: str) -> list[Change]:
    """The same, with each removal joined to the addition of a file like it."""
    from reference_server.storage.git import algorithms

    found = {change.path: change for change in changes(objects, old, new)}
    if any(not it.old for it in found.values()) and any(not it.new for it in found.values()):
        for path, source in algorithms.renames(objects, old, new).items():
            # A file that became a link in its place is one change, and no rename's end.
            if not (found[path].old or found[source].new):
                found[path] = Change(path, found.pop(source).old, found[path].new, source)
    return list(found.values())


def edit(objects: Objects, tree: str, files: Mapping[str, Entry | None], prefix: str = "") -> str:
    """Stage a tree with these files set or removed. Directories come and go as needed."""
    data = objects.read(tree, "tree")
    by_name: defaultdict[str, dict[str, Entry | None]] = defaultdict(dict)
    for path, entry in files.items():
        name, _, rest = path.partition("/")
        by_name[name][rest] = entry
    listed = formats.parse_tree(data) if len(by_name) > 1 else None  # Each search is linear.
    edited: dict[str, Entry | None] = {}
    for name, below in by_name.items():
        current = listed.get(name) if listed else formats.find_entry(data, name)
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
