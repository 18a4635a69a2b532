"""Three-way merges of trees, and of the commits that hold them.

dulwich's merge of trees follows no rename, and sees a conflict when one side changes a mode.
"""

from reference_server.domain.git.objects import (
    Change,
    Entry,
    MergeConflict,
    Mode,
    PathConflict,
    Signature,
)
from reference_server.storage.git import algorithms, ancestry, formats, trees
from reference_server.storage.git.objects import Objects

_REGULAR = (Mode.FILE, Mode.EXECUTABLE)


def merge_commits(objects: Objects, ours: str, theirs: str) -> str:
    """Stage the tree that merges two commits."""
    base = _virtual_base(objects, ancestry.merge_bases(objects, ours, theirs))
    return _merge_trees(objects, base, objects.commit(ours).tree, objects.commit(theirs).tree)


def rebase(objects: Objects, head: str, onto: str, committer: Signature) -> str:
    """Stage a copy of each of head's own commits. Merges and what is already applied drop out."""
    base, own = onto, ancestry.commits_between(objects, onto, head)
    for commit in own:
        if len(commit.parents) > 1:
            continue
        before = objects.commit(commit.parents[0]).tree if commit.parents else formats.EMPTY_TREE
        current = objects.commit(onto).tree
        tree = _merge_trees(objects, before, current, commit.tree)
        if tree != current or commit.tree == before:
            copy = formats.format_commit(tree, [onto], commit.author, committer, commit.message)
            onto = objects.stage("commit", copy)
    if any(len(commit.parents) > 1 for commit in own):
        # An edit made in a merge commit would be dropped with it.
        merged = merge_commits(objects, base, head)
        if lost := trees.changes(objects, objects.commit(onto).tree, merged):
            raise MergeConflict(lost[0].path)
    return onto


def _virtual_base(objects: Objects, bases: list[str]) -> str:
    """Return the tree to merge against: after criss-cross merges, the merge of all bases."""
    if not bases:
        return formats.EMPTY_TREE
    merged = objects.commit(bases[0])
    for other in bases[1:]:
        tree = merge_commits(objects, merged.sha, other)
        data = formats.format_commit(tree, [merged.sha, other], merged.author, merged.author, "")
        merged = objects.commit(objects.stage("commit", data))
    return merged.tree


def _merge_trees(objects: Objects, base: str, ours: str, theirs: str) -> str:
    if base == ours:
        return theirs
    our_changes, their_changes = (
        {it.renamed_from or it.path: it for it in trees.changes_with_renames(objects, base, side)}
        for side in (ours, theirs)
    )
    taken = {change.path: change.new for change in our_changes.values() if change.new}
    removed: dict[str, Entry | None] = {}
    written: dict[str, Entry | None] = {}
    for origin, their in their_changes.items():
        our = our_changes.get(origin)
        path, entry = _merge_file(objects, origin, our, their) if our else (their.path, their.new)
        if (our is None or our.path != path) and taken.get(path, entry) != entry:
            raise MergeConflict(path)  # A rename on one side lands on a file of the other.
        if written.setdefault(path, entry) != entry:
            raise MergeConflict(path)
        removed[origin] = None
    try:
        return trees.edit(objects, ours, removed | written)
    except PathConflict as error:
        raise MergeConflict(error.path) from error


def _merge_file(
    objects: Objects, origin: str, our: Change, their: Change
) -> tuple[str, Entry | None]:
    """Merge two changes to the file that was at `origin`. Return its path and content."""
    if our.renamed_from and their.renamed_from and our.path != their.path:
        raise MergeConflict(origin)
    path = our.path if our.renamed_from else their.path
    base, ours, theirs = our.old, our.new, their.new
    if ours == theirs:
        return path, ours
    if not (base and ours and theirs):
        raise MergeConflict(origin)
    mode = theirs.mode if ours.mode == base.mode else ours.mode
    if base not in (ours, theirs) and any(e.mode not in _REGULAR for e in (base, ours, theirs)):
        raise MergeConflict(origin)
    if ours.sha in (base.sha, theirs.sha):
        return path, Entry(mode, theirs.sha)
    if theirs.sha == base.sha:
        return path, Entry(mode, ours.sha)
    merged = algorithms.merge_lines(
        *(objects.read(entry.sha, "blob") for entry in (base, ours, theirs))
    )
    if merged is None:
        raise MergeConflict(origin)
    return path, Entry(mode, objects.stage("blob", merged))
