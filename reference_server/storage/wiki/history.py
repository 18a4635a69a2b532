"""A wiki's Git repository, read as pages."""

from collections.abc import Iterator
from typing import NamedTuple

from reference_server.domain.git.objects import NULL_SHA, Commit, Entry, Mode
from reference_server.domain.wiki.pages import TreeEntry
from reference_server.domain.wiki.slugs import slug_of
from reference_server.domain.wiki.trailers import claimed_moves
from reference_server.storage.git import GitRepository


class Step(NamedTuple):
    """What one commit did."""

    commit: Commit
    blobs: dict[str, str | None]  # By slug, for pages that differ from any parent. None: absent.
    moves: dict[str, str]


class Journey(NamedTuple):
    """How to get from one head to another: by going on, or by starting again from nothing."""

    starts_again: bool
    steps: Iterator[Step]


def journey(git: GitRepository, old: str | None, new: str | None) -> Journey:
    """Parents come first, so the last step to name a page has that page as it is in `new`.

    From `NULL_SHA`, which says that the index is half done, the journey starts again.
    """
    commits = git.commits_between(old, new) if new and old != NULL_SHA else []
    goes_on = old is None or any(old in commit.parents for commit in commits)
    if new and not goes_on:
        commits = git.commits_between(None, new)
    return Journey(not goes_on, (_step(git, commit) for commit in commits))


def blob_of(entry: Entry | None) -> str | None:
    """The id of an ordinary file. A symbolic link or a submodule is never a page."""
    return entry.sha if entry and entry.mode in (Mode.FILE, Mode.EXECUTABLE) else None


def text_of(git: GitRepository, blob: str) -> str:
    # Only the tip of a push is checked, so an earlier revision may hold anything.
    return git.blob(blob).decode(errors="replace")


def children(git: GitRepository, commit: str | None, path: str) -> list[TreeEntry]:
    """The pages directly in a directory, after its subdirectories that have any."""
    directory = git.entry(commit, path)
    if directory is None or not directory.is_directory:
        return []
    found = []
    for name, entry in git.tree(directory.sha).items():
        child = f"{path}/{name}" if path else name
        if entry.is_directory:
            below = git.walk(entry.sha)
            if any(blob_of(file) and slug_of(f"{child}/{rest}") for rest, file in below):
                found.append(TreeEntry(False, child, entry.sha, 0))
        elif blob_of(entry) and (slug := slug_of(child)):
            found.append(TreeEntry(True, slug, entry.sha, len(git.blob(entry.sha))))
    return sorted(found)


def _step(git: GitRepository, commit: Commit) -> Step:
    blobs, created = {}, set()
    for parent in commit.parents or (None,):
        for change in git.changes(parent, commit.sha):
            was, now = blob_of(change.old), blob_of(change.new)
            if was != now and (slug := slug_of(change.path)):
                blobs[slug] = now
                if was is None:
                    created.add(slug)
    moves = {
        source: destination
        for source, destination in claimed_moves(commit.message).items()
        if source in blobs and blobs[source] is None and destination in created
    }
    return Step(commit, blobs, moves)
