"""Clone, fetch and push: the same gate as REST, then the rules of each kind of repository."""

from collections.abc import Callable, Iterator, Sequence
from typing import IO

from reference_server.domain.errors import Forbidden
from reference_server.domain.git.objects import GitKind, RefUpdate
from reference_server.domain.repos import Level, Repo, RepoRef
from reference_server.domain.wiki import pages as wiki
from reference_server.services.context import Context
from reference_server.services.git import code, memory_history
from reference_server.services.pulls import pull_tracking
from reference_server.services.wiki import gate, index, pushes
from reference_server.storage.git import GitRepository, receive_pack, upload_pack

_BRANCHES = {GitKind.ISSUES: memory_history.BRANCH, GitKind.WIKI: wiki.BRANCH}
_PREPARATIONS: dict[GitKind, Callable[[Context, Repo, GitRepository], None]] = {
    GitKind.CODE: pull_tracking.catch_up,
    GitKind.ISSUES: memory_history.update,
    GitKind.WIKI: gate.prepare,
}


def advertise_fetch(ctx: Context, ref: RepoRef, kind: GitKind, version: int) -> bytes:
    repo, git = _open(ctx, ref, kind, Level.READ)
    return upload_pack.advertise(git, _BRANCHES.get(kind, repo.default_branch), version=version)


def fetch(
    ctx: Context, ref: RepoRef, kind: GitKind, version: int, body: IO[bytes]
) -> Iterator[bytes]:
    repo, git = _open(ctx, ref, kind, Level.READ)
    return upload_pack.upload(git, _BRANCHES.get(kind, repo.default_branch), body, version=version)


def advertise_push(ctx: Context, ref: RepoRef, kind: GitKind) -> bytes:
    return receive_pack.advertise(_open(ctx, ref, kind, Level.WRITE).git)


def push(ctx: Context, ref: RepoRef, kind: GitKind, body: IO[bytes]) -> bytes:
    repo, git = _open(ctx, ref, kind, Level.WRITE)
    before: dict[str, str] = {}

    def policy(updates: Sequence[RefUpdate]) -> None:
        nonlocal repo
        repo = ctx.repo(repo.id, Level.WRITE)  # A long upload may outlast the access.
        if kind is GitKind.WIKI:
            pushes.check(repo, git, updates)
        else:
            code.check_updates(repo, updates)
        before.update(git.refs())

    def after() -> None:
        if kind is GitKind.WIKI:
            index.catch_up(ctx, repo, git, ctx.user)
        else:
            code.record_push(ctx, repo, git, before)

    return receive_pack.receive(git, body, policy=policy, after=after)


def _open(ctx: Context, ref: RepoRef, kind: GitKind, needs: Level) -> code.Code:
    repo = ctx.repo(ref, needs)
    if kind is GitKind.ISSUES and needs > Level.READ:
        raise Forbidden("This repository is read-only: the server writes it")
    git = ctx.store.git.open(repo.id, kind)
    _PREPARATIONS[kind](ctx, repo, git)
    return code.Code(repo, git)
