"""Questions about ancestry. Only the order of `log` depends on the dates in commits."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cache

from reference_server.domain.git.objects import Commit, Entry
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
    from reference_server.storage.git import algorithms

    bases = algorithms.common_ancestors(objects, one, other)
    parents = (parent for sha in bases for parent in objects.commit(sha).parents)
    older = ancestry(objects, parents) if len(bases) > 1 else {}
    return [sha for sha in bases if sha not in older]


def log(objects: Objects, tip: str, path: str) -> Iterator[Commit]:
    """Yield history, newest first. With a path, only the commits that explain its state."""
    from reference_server.storage.git import algorithms

    # The walker's own filter compares whole trees, which is many times slower in wide ones.
    @cache
    def entry(sha: str) -> Entry | None:
        return entry_at(objects, objects.commit(sha).tree, path)

    def unchanged_from(sha: str) -> list[str]:
        return [it for it in objects.commit(sha).parents if path and entry(it) == entry(sha)][:1]

    def followed(sha: str) -> Sequence[str]:
        return unchanged_from(sha) or objects.commit(sha).parents

    for commit in map(objects.commit, algorithms.newest_first(objects, tip, followed)):
        if not unchanged_from(commit.sha) and (commit.parents or entry(commit.sha)):
            yield commit
