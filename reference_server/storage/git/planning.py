"""Which objects a set of commits brings with it, and whether they are fit to store."""

from collections.abc import Container, Iterable, Mapping

from reference_server.domain.errors import Refusal
from reference_server.domain.git.names import is_gitmodules, is_safe_name
from reference_server.domain.git.objects import (
    MAX_TREE_DEPTH,
    NULL_SHA,
    Commit,
    Entry,
    Mode,
    ObjectType,
)
from reference_server.storage.git import ancestry, formats, submodules
from reference_server.storage.git.objects import Objects, PackPlan

_MAX_ATTRIBUTES_LINE = 2047


class Planner:
    """Collects objects, each after those that it refers to.

    A commit's tree is compared with its parent's, so the cost follows the size of the change
    and not the size of the tree.
    """

    def __init__(self, objects: Objects) -> None:
        self.plan: dict[str, str | None] = {}
        self._objects = objects
        self._deepest: dict[str, int] = {}

    def add_commits(self, commits: Mapping[str, Commit], held: Container[str] | None) -> None:
        """Add commits, given parents first. The receiver has those `held`, or else all others."""
        for sha, commit in commits.items():
            known = (p for p in commit.parents if held is None or p in commits or p in held)
            parent = next(known, None)
            self._add_tree(commit.tree, self._objects.commit(parent).tree if parent else None, 0)
            self.plan[sha] = None

    def add_tip(self, sha: str) -> None:
        """Add what a ref names besides commits: annotated tags, or a bare tree or blob."""
        tags, target = self._objects.peel(sha)
        kind = self._objects.type_of(target)
        if kind == "tree":
            self._add_tree(target, None, 0)
        elif kind == "blob":
            self.plan.setdefault(target)
        for tag in reversed(tags):
            self.plan.setdefault(tag)

    def _add_tree(self, sha: str, earlier: str | None, depth: int) -> None:
        if sha == earlier or self._deepest.get(sha, -1) >= depth:
            return
        self._deepest[sha] = depth
        before = self._objects.read(earlier, "tree") if earlier else b""
        for name, was, now in formats.changed_entries(before, self._read_tree(sha, depth)):
            if now is None:
                continue
            self._inspect(name, now)
            previous = was.sha if was and was.mode is now.mode else None
            if now.is_directory:
                self._add_tree(now.sha, previous, depth + 1)
            elif now.mode is not Mode.SUBMODULE:
                self.plan.setdefault(now.sha, previous)
        self.plan.setdefault(sha, earlier)

    def _read_tree(self, sha: str, depth: int) -> bytes:
        return self._objects.read(sha, "tree")

    def _inspect(self, name: str, entry: Entry) -> None:
        """Stored entries were inspected on their way in."""


class _Inspector(Planner):
    """A planner that refuses what `git fsck --strict` would."""

    def add_tip(self, sha: str) -> None:
        tags, target = self._objects.peel(sha)
        for tag in map(self._objects.tag, tags):
            self._expect(tag.target, tag.target_type)
        if self._objects.type_of(target) is None:
            raise Refusal(f"Object {target} is missing")
        super().add_tip(sha)

    def _read_tree(self, sha: str, depth: int) -> bytes:
        if depth >= MAX_TREE_DEPTH:
            raise Refusal(f"A path may have at most {MAX_TREE_DEPTH} segments")
        data = super()._read_tree(sha, depth)
        formats.check_tree(sha, data)
        return data

    def _inspect(self, name: str, entry: Entry) -> None:
        if not is_safe_name(name) or entry.sha == NULL_SHA:
            raise Refusal(f"A tree may not have this entry: {name!r}")
        if entry.mode.object_type == "blob":
            self._expect(entry.sha, "blob")
        regular = entry.mode in (Mode.FILE, Mode.EXECUTABLE)
        if is_gitmodules(name) and not (regular and submodules.are_safe(self._blob(entry))):
            raise Refusal(f"{name!r} must be a regular file with safe submodule settings")
        if name.lower() == ".gitattributes" and entry.mode is not Mode.SYMLINK:
            longest = max(map(len, self._blob(entry).split(b"\n")))
            if longest > _MAX_ATTRIBUTES_LINE:
                raise Refusal(f"A line of {name} may have at most {_MAX_ATTRIBUTES_LINE} bytes")

    def _blob(self, entry: Entry) -> bytes:
        return self._objects.read(entry.sha, "blob")

    def _expect(self, sha: str, kind: ObjectType) -> None:
        if self._objects.type_of(sha) != kind:
            raise Refusal(f"The {kind} {sha} is missing")


def plan_new_objects(objects: Objects, tips: Iterable[str]) -> PackPlan:
    """Return what must be stored before refs may name these tips, having checked all of it."""
    inspector = _Inspector(objects)
    for tip in tips:
        target = objects.peel(tip)[1]
        if objects.type_of(target) == "commit":
            new = ancestry.ancestry(
                objects, [target], skip=lambda sha: sha in inspector.plan or objects.is_stored(sha)
            )
            for commit in new.values():
                for parent in commit.parents:
                    objects.commit(parent)  # A skipped parent must be a commit too.
            inspector.add_commits(new, held=None)
        inspector.add_tip(tip)
    return {sha: base for sha, base in inspector.plan.items() if not objects.is_stored(sha)}


def plan_loose_objects(objects: Objects, tips: Iterable[str]) -> PackPlan:
    """Return the history of these commits that is in no pack yet."""
    planner = Planner(objects)
    planner.add_commits(ancestry.ancestry(objects, tips, skip=objects.is_packed), held=None)
    return {sha: base for sha, base in planner.plan.items() if not objects.is_packed(sha)}
