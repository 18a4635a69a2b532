"""Clone, fetch and push: the same gate as REST, then the rules of each kind of repository."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import IO, NamedTuple

from reference_server.domain.errors import Forbidden
from reference_server.domain.git.objects import GitKind, RefUpdate
from reference_server.domain.repos.levels import Level
from reference_server.domain.repos.repos import Repo, RepoRef
from reference_server.domain.wiki import pages as wiki
from reference_server.services.access import authorize
from reference_server.services.context import Context
from reference_server.services.git import code, memory_history
from reference_server.services.pulls import pull_tracking
from reference_server.services.wiki import gate as wiki_gate
from reference_server.services.wiki import pushes as wiki_pushes
from reference_server.storage.git import GitRepository, receive_pack, upload_pack

Hook = Callable[[Context, Repo, GitRepository], None]
Policy = Callable[[Repo, GitRepository, Sequence[RefUpdate]], None]


class PushRules(NamedTuple):
    """Both run under the repository's lock."""

    policy: Policy  # Sees the pushed objects before any ref moves, and refuses by raising.
    after: Callable[[Context, Repo, GitRepository, Mapping[str, str]], None]  # Gets the old refs.


class Rules(NamedTuple):
    default_branch: Callable[[Repo], str]
    prepare: Hook  # Runs before every request, once the caller is authorized.
    push: PushRules | None


_RULES = {
    GitKind.CODE: Rules(
        default_branch=lambda repo: repo.default_branch,
        prepare=pull_tracking.catch_up,
        push=PushRules(
            lambda repo, _, updates: code.check_updates(repo, updates), code.record_push
        ),
    ),
    GitKind.ISSUES: Rules(
        default_branch=lambda _: memory_history.BRANCH,
        prepare=memory_history.update,
        push=None,
    ),
    GitKind.WIKI: Rules(
        default_branch=lambda _: wiki.BRANCH,
        prepare=wiki_gate.prepare,
        push=PushRules(
            wiki_pushes.check, lambda ctx, repo, git, _: wiki_pushes.record(ctx, repo, git)
        ),
    ),
}


def advertise_fetch(ctx: Context, ref: RepoRef, kind: GitKind, version: int) -> bytes:
    repo, git = _open(ctx, ref, kind, Level.READ)
    return upload_pack.advertise(git, _RULES[kind].default_branch(repo), version=version)


def fetch(
    ctx: Context, ref: RepoRef, kind: GitKind, version: int, body: IO[bytes]
) -> Iterator[bytes]:
    repo, git = _open(ctx, ref, kind, Level.READ)
    return upload_pack.upload(git, _RULES[kind].default_branch(repo), body, version=version)


def advertise_push(ctx: Context, ref: RepoRef, kind: GitKind) -> bytes:
    _, git = _open(ctx, ref, kind, Level.WRITE)
    _push_rules(kind)
    return receive_pack.advertise(git)


def push(ctx: Context, ref: RepoRef, kind: GitKind, body: IO[bytes]) -> bytes:
    repo, git = _open(ctx, ref, kind, Level.WRITE)
    rules = _push_rules(kind)
    before: dict[str, str] = {}

    def policy(updates: Sequence[RefUpdate]) -> None:
        nonlocal repo
        repo = _authorize(ctx, repo.id, Level.WRITE)  # A long upload may outlast the access.
        rules.policy(repo, git, updates)
        before.update(git.refs())

    return receive_pack.receive(
        git, body, policy=policy, after=lambda: rules.after(ctx, repo, git, before)
    )


def _open(ctx: Context, ref: RepoRef, kind: GitKind, needs: Level) -> tuple[Repo, GitRepository]:
    repo = _authorize(ctx, ref, needs)
    git = ctx.store.git.open(repo.id, kind)
    _RULES[kind].prepare(ctx, repo, git)
    return repo, git


def _authorize(ctx: Context, ref: RepoRef, needs: Level) -> Repo:
    with ctx.store.reading() as tx:
        return authorize(tx, ctx.actor, ref, needs)


def _push_rules(kind: GitKind) -> PushRules:
    if rules := _RULES[kind].push:
        return rules
    raise Forbidden("This repository is read-only: the server writes it")
