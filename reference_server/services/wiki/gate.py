"""Opening a wiki: access is checked, and the index agrees with Git."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count

from reference_server.domain.errors import NotFound
from reference_server.domain.git.objects import NULL_SHA, GitKind
from reference_server.domain.repos import Level, Repo, RepoRef
from reference_server.domain.wiki.pages import BRANCH, check_size
from reference_server.domain.wiki.slugs import file_of
from reference_server.services.context import Context
from reference_server.services.git.authorship import signature
from reference_server.services.wiki import index
from reference_server.storage.git import GitRepository
from reference_server.storage.transaction import Transaction


class Wiki:
    """One consistent view of a wiki, valid while its transaction lasts."""

    def __init__(self, tx: Transaction, repo: Repo, git: GitRepository) -> None:
        self.tx, self.repo, self.git = tx, repo, git
        self.pages, self.revisions = tx.wiki_pages(repo.id), tx.wiki_revisions(repo.id)


class Writer:
    """Holds a wiki's lock, so what it reads stays true until it commits."""

    def __init__(self, ctx: Context, repo: Repo, git: GitRepository) -> None:
        self.ctx, self.repo, self.git = ctx, repo, git

    @contextmanager
    def reading(self) -> Iterator[Wiki]:
        with self.ctx.store.reading() as tx:
            yield Wiki(tx, self.repo, self.git)

    def commit(self, bodies: Mapping[str, str | None], message: str) -> str:
        """Write or, for None, delete these pages in one commit, and return its id."""
        files = {
            file_of(slug): None if body is None else check_size(slug, body.encode())
            for slug, body in bodies.items()
        }
        user, git = self.ctx.user, self.git
        commit = git.commit_files(BRANCH, git.branch(BRANCH), files, message, signature(user))
        index.catch_up(self.ctx, self.repo, git, user)
        return commit.sha


def require_wiki(repo: Repo) -> Repo:
    if not repo.has_wiki:
        raise NotFound("This repository's wiki is turned off")
    return repo


def prepare(ctx: Context, repo: Repo, git: GitRepository) -> None:
    """Wait for a writer that is between Git and the index, or finish for one that died there."""
    with ctx.store.reading() as tx:
        if index.is_current(tx, require_wiki(repo), git):
            return
    with git.locked():
        index.catch_up(ctx, repo, git)


@contextmanager
def reading(ctx: Context, ref: RepoRef) -> Iterator[Wiki]:
    for attempt in count():
        with ctx.reading(ref) as (tx, repo):
            wiki = Wiki(tx, require_wiki(repo), ctx.store.git.open(repo.id, GitKind.WIKI))
            # After one wait, a whole index has every write that was acknowledged before this read.
            is_whole = attempt and wiki.revisions.head() != NULL_SHA
            if is_whole or index.is_current(tx, repo, wiki.git):
                yield wiki
                return
        prepare(ctx, repo, wiki.git)


@contextmanager
def writing(ctx: Context, ref: RepoRef) -> Iterator[Writer]:
    repo = require_wiki(ctx.repo(ref, Level.WRITE))
    git = ctx.store.git.open(repo.id, GitKind.WIKI)
    with git.locked():
        repo = require_wiki(ctx.repo(repo.id, Level.WRITE))  # It may have changed as we waited.
        index.catch_up(ctx, repo, git)
        yield Writer(ctx, repo, git)
