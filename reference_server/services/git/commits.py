"""Reading the history and the objects of `OWNER/REPO.git`."""

from collections.abc import Sequence
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from reference_server.domain.accounts import Account
from reference_server.domain.errors import Conflict, NotFound, Refusal, found
from reference_server.domain.git.objects import BRANCHES, Commit, Signature, Tag
from reference_server.domain.git.patch import FileDiff
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Repo, RepoRef
from reference_server.domain.times import Timestamp
from reference_server.services.context import Context
from reference_server.services.git import code
from reference_server.services.git.authorship import signers
from reference_server.services.git.contents import Item, item
from reference_server.storage.git import GitRepository

MAX_TREE_ENTRIES = 100_000


class Authored(NamedTuple):
    """A commit with the accounts that signed it, where they are ours."""

    commit: Commit
    author: Account | None
    committer: Account | None


class CommitFilter(Struct, frozen=True, kw_only=True):
    start: str | None = None
    path: str = ""
    author: str | None = None
    committer: str | None = None
    since: Timestamp | None = None
    until: Timestamp | None = None

    def admits(self, commit: Commit) -> bool:
        at = commit.committer.at
        return (
            _is_named(commit.author, self.author)
            and _is_named(commit.committer, self.committer)
            and not (self.since and at < datetime.fromisoformat(self.since))
            and not (self.until and at > datetime.fromisoformat(self.until))
        )


class Comparison(NamedTuple):
    base: Authored
    merge_base: Authored
    head_sha: str
    ahead: Paged[Authored]
    behind_by: int
    files: list[FileDiff]


class Listing(NamedTuple):
    sha: str
    items: list[Item]
    truncated: bool


def authored(ctx: Context, commits: Sequence[Commit]) -> list[Authored]:
    people = signers(ctx, commits)
    return [Authored(c, people.get(c.author.email), people.get(c.committer.email)) for c in commits]


def authored_page(ctx: Context, commits: Sequence[Commit], window: Window) -> Paged[Authored]:
    return Paged(authored(ctx, window.of(commits).items), len(commits))


def find(
    ctx: Context, ref: RepoRef, wanted: CommitFilter, window: Window
) -> tuple[Repo, Paged[Authored]]:
    repo, git = code.read(ctx, ref)
    tip = found(_resolve(repo, git, wanted.start or "HEAD"))
    commits = list(filter(wanted.admits, git.log(tip, wanted.path)))
    return repo, authored_page(ctx, commits, window)


def get(ctx: Context, ref: RepoRef, revision: str) -> tuple[Repo, Authored, list[FileDiff]]:
    repo, git = code.read(ctx, ref)
    sha = _resolve(repo, git, revision)
    if sha is None:
        raise Refusal(f"No commit found for SHA: {revision}")
    commit = git.commit(sha)
    return repo, authored(ctx, [commit])[0], git.diff(next(iter(commit.parents), None), sha)


def branch_tip(ctx: Context, ref: RepoRef, name: str) -> tuple[Repo, Authored]:
    repo, git = code.read(ctx, ref)
    sha = git.branch(name)
    if sha is None:
        raise NotFound("Branch not found")
    return repo, authored(ctx, [git.commit(sha)])[0]


def compare(ctx: Context, ref: RepoRef, spec: str, window: Window) -> tuple[Repo, Comparison]:
    """`spec` is `BASE...HEAD`, or a head to compare with the default branch."""
    before, dots, head = spec.rpartition("...")
    base = before if dots else "HEAD"
    repo, git = code.read(ctx, ref)
    old, new = (found(_resolve(repo, git, code.own_branch(repo, it))) for it in (base, head))
    fork = git.merge_base(old, new)
    if fork is None:
        raise NotFound(f"No common ancestor between {base} and {head}.")
    base_commit, fork_commit = authored(ctx, [git.commit(old), git.commit(fork)])
    ahead = authored_page(ctx, git.commits_between(old, new), window)
    behind_by = len(git.commits_between(new, old))
    return repo, Comparison(base_commit, fork_commit, new, ahead, behind_by, git.diff(fork, new))


def commit_object(ctx: Context, ref: RepoRef, sha: str) -> tuple[Repo, Commit]:
    repo, git = code.read(ctx, ref)
    return repo, git.commit(sha.lower())


def tag_object(ctx: Context, ref: RepoRef, sha: str) -> tuple[Repo, Tag]:
    repo, git = code.read(ctx, ref)
    return repo, git.tag(sha.lower())


def blob(ctx: Context, ref: RepoRef, sha: str) -> tuple[Repo, bytes]:
    repo, git = code.read(ctx, ref)
    return repo, git.blob(sha.lower())


def tree(ctx: Context, ref: RepoRef, name: str, *, recursive: bool) -> tuple[Repo, Listing]:
    """`name` is a tree's id, or anything that names a commit."""
    repo, git = code.read(ctx, ref)
    sha = name.lower()
    if git.type_of(sha) != "tree":
        sha = git.commit(found(_resolve(repo, git, name))).tree
    pairs = list(
        islice(git.walk(sha) if recursive else git.tree(sha).items(), MAX_TREE_ENTRIES + 1)
    )
    items = [item(git, *pair) for pair in pairs[:MAX_TREE_ENTRIES]]
    return repo, Listing(sha, items, truncated=len(pairs) > len(items))


def _resolve(repo: Repo, git: GitRepository, revision: str) -> str | None:
    if not git.refs():
        raise Conflict("Git Repository is empty.")
    return git.resolve(BRANCHES + repo.default_branch if revision == "HEAD" else revision)


def _is_named(who: Signature, wanted: str | None) -> bool:
    return not wanted or wanted.casefold() in (who.name.casefold(), who.email.casefold())
