"""Opening `OWNER/REPO.git` to read or to write it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from reference_server.domain.errors import Refusal
from reference_server.domain.git.names import check_ref_name
from reference_server.domain.git.objects import BRANCHES, PULLS, RefUpdate
from reference_server.domain.repos import Level, Repo, RepoRef
from reference_server.services.context import Context
from reference_server.services.git.authorship import signature
from reference_server.services.issues import closing
from reference_server.services.issues.closing import Landed
from reference_server.services.pulls import pull_tracking
from reference_server.storage.git import GitRepository


class Code(NamedTuple):
    repo: Repo
    git: GitRepository


def read(ctx: Context, ref: RepoRef, needs: Level = Level.READ) -> Code:
    repo = ctx.repo(ref, needs)
    return Code(repo, ctx.store.git.open(repo.id))


@contextmanager
def locked(ctx: Context, ref: RepoRef) -> Iterator[Code]:
    """Keep the refs still for a writer, with the database agreeing with them."""
    repo, git = read(ctx, ref, Level.WRITE)
    with git.locked():
        repo = ctx.repo(repo.id, Level.WRITE)  # It may have changed while we waited.
        pull_tracking.catch_up(ctx, repo, git)
        yield Code(repo, git)


@contextmanager
def writing(ctx: Context, ref: RepoRef) -> Iterator[Code]:
    with locked(ctx, ref) as code:
        before = code.git.refs()
        yield code
        record_push(ctx, *code, before)


def own_branch(repo: Repo, name: str) -> str:
    """Drop the `OWNER:` that GitHub's clients put before a branch. There are no forks."""
    owner, colon, branch = name.partition(":")
    return branch if colon and owner.lower() == repo.owner.login.lower() else name


def check_updates(repo: Repo, updates: Sequence[RefUpdate]) -> None:
    for update in updates:
        if update.name.startswith(PULLS):
            raise Refusal(f"{update.name} is read-only: it follows its pull request")
        if update.name == BRANCHES + repo.default_branch and update.new is None:
            raise Refusal("The default branch cannot be deleted")


def record_push(ctx: Context, repo: Repo, git: GitRepository, before: Mapping[str, str]) -> None:
    """Bring the database up to date with refs that have just moved from `before`. Hold the lock."""
    branches, default = git.branches(), repo.default_branch
    with ctx.store.writing() as tx:
        tx.repos.mark_pushed(repo)
        if branches and default not in branches:
            default = "master" if "master" in branches else min(branches)
            tx.repos.change(repo, default_branch=default)
    pull_tracking.catch_up(ctx, repo, git, pusher=ctx.user)
    if tip := branches.get(default):
        landed = git.commits_between(before.get(BRANCHES + default), tip)
        closing.close_named(ctx, repo, (Landed(it.message, it.sha) for it in landed))


def add_readme(ctx: Context, repo: Repo) -> None:
    text = f"# {repo.name}\n" + (f"{repo.description}\n" if repo.description else "")
    files = {"README.md": text.encode()}
    with writing(ctx, repo.id) as (_, git):
        git.commit_files(repo.default_branch, None, files, "Initial commit", signature(ctx.user))


def check_default_branch(ctx: Context, repo: Repo, name: str) -> None:
    """It must exist, unless there is no branch yet."""
    if name != repo.default_branch:
        check_ref_name(BRANCHES + name)
        branches = ctx.store.git.open(repo.id).branches()
        if branches and name not in branches:
            raise Refusal(f"The branch {name!r} does not exist")
