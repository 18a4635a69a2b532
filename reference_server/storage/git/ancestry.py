"""Questions about ancestry. Only the order of `log` trusts the dates in commits."""

import heapq
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import count

from reference_server.domain.git.objects import Commit
from reference_server.storage.git.objects import Objects
from reference_server.storage.git.trees import entry_at


def ancestry(
    objects: Objects,
    tips: Iterable[str],
    *,
    skip: Callable[[str], bool] = lambda _: False,
    roots: Container[str] = (),
) -> dict[str, Commit]:
    """Return the tips and their ancestors, parents first.

    The walk ends before a commit to `skip`, and after one of the `roots`.
    """
    found: dict[str, Commit] = {}
    visited: set[str] = set()
    pending = [(tip, False) for tip in tips]
    while pending:
        sha, parents_done = pending.pop()
        if parents_done:
            found[sha] = objects.commit(sha)
        elif sha not in visited and not skip(sha):
            visited.add(sha)
            pending.append((sha, True))
            if sha not in roots:
                pending += [(parent, False) for parent in reversed(objects.commit(sha).parents)]
    return found


def commits_between(objects: Objects, base: str | None, head: str) -> list[Commit]:
    """Return what `head` has and `base` lacks, parents first."""
    ahead = ancestry(objects, [head], skip=lambda sha: sha == base)
    if base is None or all(commit.parents for commit in ahead.values()):
        return list(ahead.values())  # Every path ended at the base, so its history is irrelevant.
    behind = ancestry(objects, [base])
    return [commit for sha, commit in ahead.items() if sha not in behind]


def merge_bases(objects: Objects, one: str, other: str) -> list[str]:
    """Return the common ancestors that descend from no other."""
    ahead = {commit.sha: commit for commit in commits_between(objects, one, other)}
    if not ahead:
        return [other]
    edge = {parent for commit in ahead.values() for parent in commit.parents} - ahead.keys()
    if len(edge) > 1:
        parents = (parent for sha in edge for parent in objects.commit(sha).parents)
        edge -= ancestry(objects, parents).keys()
    return sorted(edge, key=lambda sha: (objects.commit(sha).committer.at, sha), reverse=True)


def log(objects: Objects, tip: str, path: str) -> Iterator[Commit]:
    """Yield history, newest first. With a path, only the commits that explain its state."""
    arrival = count()
    pending = [(0.0, next(arrival), tip)]
    seen = {tip}
    while pending:
        commit = objects.commit(heapq.heappop(pending)[2])
        parents = [objects.commit(sha) for sha in commit.parents]
        if path:
            entry = entry_at(objects, commit.tree, path)
            same = [parent for parent in parents if entry_at(objects, parent.tree, path) == entry]
            if not same and (parents or entry):
                yield commit
            parents = same[:1] or parents
        else:
            yield commit
        for parent in parents:
            if parent.sha not in seen:
                seen.add(parent.sha)
                age = -parent.committer.at.timestamp()
                heapq.heappush(pending, (age, next(arrival), parent.sha))
