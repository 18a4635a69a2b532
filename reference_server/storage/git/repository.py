"""What services use: repositories by id, with reads, commits and merges."""

import re
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from reference_server.domain.errors import Refusal
from reference_server.domain.git.names import check_path, check_ref_name, spellings
from reference_server.domain.git.objects import (
    BRANCHES,
    MAX_OBJECT_BYTES,
    Change,
    Commit,
    Entry,
    GitKind,
    MissingObject,
    Mode,
    ObjectType,
    RefUpdate,
    Signature,
    StaleRef,
    Tag,
)
from reference_server.domain.git.patch import FileDiff
from reference_server.storage.git import ancestry, formats, submodules, trees
from reference_server.storage.git.folder import Folder
from reference_server.storage.git.objects import Objects
from reference_server.storage.git.planning import plan_loose_objects, plan_new_objects

# New content by path. None removes the file.
Files = Mapping[str, bytes | None]

_CONFIG = b"[core]\n\trepositoryformatversion = 0\n\tbare = true\n"
_TIDY = "tidy"  # While this file exists, the refs reach every stored object.
_ABBREVIATED_SHA = re.compile(r"[0-9a-f]{4,39}")


class GitStore:
    """Repositories are found by id, so no user's text ever reaches a file path."""

    def __init__(self, root: Path, *, durable: bool = False) -> None:
        self._root = root
        self._durable = durable

    def open(self, repo_id: int, kind: GitKind = GitKind.CODE) -> "GitRepository":
        """Return a handle for one request. A repository never written to reads as empty."""
        path = self._root / str(repo_id) / f"{kind}.git"
        return GitRepository(Folder(path, durable=self._durable))

    def repo_ids(self) -> list[int]:
        return [int(path.name) for path in self._root.glob("*") if path.name.isdecimal()]

    def erase(self, repo_id: int) -> None:
        """Remove all that is kept for a repository that the database no longer has."""
        for kind in GitKind:
            self.open(repo_id, kind).erase()
        shutil.rmtree(self._root / str(repo_id), ignore_errors=True)  # Only lock files are left.


class GitRepository:
    """A bare repository. Reading takes no lock, because objects never change.

    New objects stay in memory until `update_refs`, so a trial merge writes nothing.
    """

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.objects = Objects(folder)

    def locked(self) -> AbstractContextManager[None]:
        """Exclude other writers. Take it before the database's write lock, never after."""
        return self.folder.locked()

    def erase(self) -> None:
        """Remove every object, ref and cached pack, leaving the repository empty."""
        self.folder.erase()
        self.objects = Objects(self.folder)

    def refs(self) -> dict[str, str]:
        """Return every ref, by name. They share one file, so several can move at once."""
        lines = (self.folder.read("packed-refs") or b"").splitlines()
        return {line[41:].decode(): line[:40].decode() for line in lines if line[40:41] == b" "}

    def branches(self) -> dict[str, str]:
        refs = self.refs().items()
        return {name.removeprefix(BRANCHES): sha for name, sha in refs if name.startswith(BRANCHES)}

    def branch(self, name: str) -> str | None:
        return self.refs().get(BRANCHES + name)

    def resolve(self, revision: str) -> str | None:
        """Return the commit that a branch, tag, ref or (abbreviated) id names."""
        refs = self.refs()
        candidates = [refs[name] for name in spellings(revision) if name in refs][:1]
        if self.type_of(revision.lower()):
            candidates = [revision.lower()]
        elif not candidates and _ABBREVIATED_SHA.fullmatch(revision.lower()):
            candidates = list(self.objects.starting_with(revision.lower()))
        commits = {sha for sha in map(self.peel, candidates) if self.type_of(sha) == "commit"}
        return commits.pop() if len(commits) == 1 else None

    def type_of(self, sha: str) -> ObjectType | None:
        return self.objects.type_of(sha)

    def peel(self, sha: str) -> str:
        return self.objects.peel(sha)[1]

    def commit(self, sha: str) -> Commit:
        return self.objects.commit(sha)

    def tag(self, sha: str) -> Tag:
        return self.objects.tag(sha)

    def blob(self, sha: str) -> bytes:
        return self.objects.read(sha, "blob")

    def tree(self, sha: str) -> dict[str, Entry]:
        return formats.parse_tree(self.objects.read(sha, "tree"))

    def walk(self, tree: str) -> Iterator[tuple[str, Entry]]:
        """Yield every directory and file below a tree, lazily: there may be very many."""
        return trees.walk(self.objects, tree)

    def entry(self, commit: str | None, path: str) -> Entry | None:
        return trees.entry_at(self.objects, self._tree_of(commit), path)

    def submodule_url(self, commit: str, path: str) -> bytes:
        settings = self.entry(commit, ".gitmodules")
        return submodules.url_of(self.blob(settings.sha), path.encode()) if settings else b""

    def log(self, tip: str, path: str = "") -> Iterator[Commit]:
        """Yield commits, newest first: all, or those that changed a file or directory."""
        return ancestry.log(self.objects, tip, path)

    def commits_between(self, base: str | None, head: str) -> list[Commit]:
        """Return what `head` has and `base` lacks, oldest first."""
        return ancestry.commits_between(self.objects, base, head)

    def merge_base(self, one: str, other: str) -> str | None:
        return next(iter(ancestry.merge_bases(self.objects, one, other)), None)

    def is_ancestor(self, ancestor: str, descendant: str) -> bool:
        return self.merge_base(ancestor, descendant) == ancestor

    def changes(self, old: str | None, new: str | None) -> list[Change]:
        """List the files that differ between two commits. A rename is two changes."""
        return trees.changes(self.objects, self._tree_of(old), self._tree_of(new))

    def diff(self, old: str | None, new: str) -> list[FileDiff]:
        return [
            FileDiff.between(change, self._diffed(change.old), self._diffed(change.new))
            for change in trees.changes_with_renames(
                self.objects, self._tree_of(old), self._tree_of(new)
            )
        ]

    def stage_tree(self, parent: str | None, files: Files) -> str:
        """Stage the tree of the commit `parent`, with these files changed."""
        entries: dict[str, Entry | None] = {}
        for path, content in files.items():
            if content is None:
                entries[path] = None
                continue
            check_path(path)
            if len(content) > MAX_OBJECT_BYTES:
                raise Refusal(f"A file may have at most {MAX_OBJECT_BYTES >> 20} MiB")
            old = self.entry(parent, path)
            mode = Mode.EXECUTABLE if old and old.mode is Mode.EXECUTABLE else Mode.FILE
            entries[path] = Entry(mode, self.objects.stage("blob", content))
        return trees.edit(self.objects, self._tree_of(parent), entries)

    def stage_merge(self, ours: str, theirs: str) -> str:
        """Stage the tree that merges two commits, or raise `MergeConflict`."""
        from reference_server.storage.git import merging

        return merging.merge_commits(self.objects, ours, theirs)

    def stage_rebase(self, head: str, onto: str, committer: Signature) -> str:
        """Stage head's commits on top of `onto` and return the last, or raise `MergeConflict`."""
        from reference_server.storage.git import merging

        return merging.rebase(self.objects, head, onto, committer)

    def stage_commit(
        self,
        tree: str,
        parents: Sequence[str],
        message: str,
        author: Signature,
        committer: Signature | None = None,
    ) -> Commit:
        data = formats.format_commit(tree, parents, author, committer or author, message)
        return self.commit(self.objects.stage("commit", data))

    def commit_files(
        self,
        branch: str,
        parent: str | None,
        files: Files,
        message: str,
        author: Signature,
        committer: Signature | None = None,
    ) -> Commit:
        """Add one commit to a branch, or raise `StaleRef` if it is no longer at `parent`."""
        tree = self.stage_tree(parent, files)
        commit = self.stage_commit(tree, [parent] if parent else [], message, author, committer)
        self.update_refs([RefUpdate(BRANCHES + branch, parent, commit.sha)])
        return commit

    def update_refs(
        self, updates: Sequence[RefUpdate], *, approve: Callable[[], None] = lambda: None
    ) -> None:
        """Check and store the objects that the refs need, then move all of the refs or none.

        `approve` runs under the lock once everything else is in order, and refuses by raising.
        """
        with self.locked():
            refs = self._updated(self.refs(), updates)
            try:
                plan = plan_new_objects(self.objects, (u.new for u in updates if u.new))
            except MissingObject as error:
                raise Refusal(str(error)) from error
            approve()
            self._create_if_absent()
            is_tidy = self.folder.has(_TIDY) and all(map(self._drops_nothing, updates))
            (self.folder.path / _TIDY).unlink(missing_ok=True)
            if any(u.new and self.objects.has_many_loose(u.new) for u in updates):
                # Packing as we go keeps the first clone quick, and a large tree's history small.
                self.objects.pack_loose(plan_loose_objects(self.objects, self.branches().values()))
            self.objects.save(plan)
            lines = (f"{refs[name]} {name}\n" for name in sorted(refs))
            self.folder.write("packed-refs", "".join(lines).encode())
            if is_tidy:
                with suppress(OSError):  # The write is done, whatever the disk says now.
                    (self.folder.path / _TIDY).touch()

    def pack_of_everything(self, wants: Set[str]) -> Iterator[bytes] | None:
        """All that is stored, if these objects are known to need just that. No tree is walked."""
        with self.locked():
            if not (self.folder.has(_TIDY) and wants >= set(self.refs().values())):
                return None
            loose, whole = self.objects.everything()
            bases = plan_loose_objects(self.objects, self.branches().values())
        return self.objects.pack(dict.fromkeys([*bases, *loose]) | dict(bases), whole)

    def _drops_nothing(self, update: RefUpdate) -> bool:
        old, new = update.old, update.new
        if not (old and new and self.type_of(old) == self.type_of(new) == "commit"):
            return old is None
        return old in self.commit(new).parents or self.is_ancestor(old, new)

    def _updated(self, refs: dict[str, str], updates: Sequence[RefUpdate]) -> dict[str, str]:
        for update in updates:
            check_ref_name(update.name)
            if refs.pop(update.name, None) != update.old:
                raise StaleRef(update.name)
            if update.new is None:
                continue
            if update.name.startswith(BRANCHES) and self.type_of(update.new) != "commit":
                raise Refusal(f"{update.name} must name a commit of this repository")
            refs[update.name] = update.new
        if any(update.old is None for update in updates):
            _check_no_ref_is_a_directory(refs)
        return refs

    def _create_if_absent(self) -> None:
        if not self.folder.has("HEAD"):
            for directory in ("objects", "refs"):
                (self.folder.path / directory).mkdir(parents=True, exist_ok=True)
            (self.folder.path / _TIDY).touch()
            self.folder.write("config", _CONFIG)
            # Only for Git's own tools: clients are told the default branch from the database.
            self.folder.write("HEAD", b"ref: refs/heads/main\n")

    def _tree_of(self, commit: str | None) -> str:
        return self.commit(commit).tree if commit else formats.EMPTY_TREE

    def _diffed(self, entry: Entry | None) -> bytes:
        if entry and entry.mode is Mode.SUBMODULE:
            return f"Subproject commit {entry.sha}\n".encode()
        return self.blob(entry.sha) if entry else b""


def _check_no_ref_is_a_directory(refs: Mapping[str, str]) -> None:
    """Clients keep refs as files, so they could not fetch both `a` and `a/b`."""
    for name in refs:
        directory = name
        while directory := directory.rpartition("/")[0]:
            if directory in refs:
                raise Refusal(f"{name} and {directory} cannot both exist")
