"""Bringing the index up to date from Git: after a REST write, a push and a crash alike."""

from collections.abc import Callable
from functools import cache

from msgspec.structs import replace

from reference_server.domain.accounts.accounts import Account
from reference_server.domain.errors import found
from reference_server.domain.git.objects import Signature
from reference_server.domain.issues.events import Source
from reference_server.domain.repos.repos import Repo
from reference_server.domain.times import parse_time
from reference_server.domain.wiki.pages import BRANCH, CITATION, PageFilter, Revision
from reference_server.services.context import Context
from reference_server.services.git.authorship import signers
from reference_server.services.issues import references
from reference_server.storage.git import GitRepository
from reference_server.storage.transaction import Transaction
from reference_server.storage.wiki import history


def is_current(tx: Transaction, repo: Repo, git: GitRepository) -> bool:
    return tx.wiki_revisions(repo.id).head() == git.branch(BRANCH)


def catch_up(ctx: Context, repo: Repo, git: GitRepository, writer: Account | None = None) -> None:
    """Index what Git has and the index lacks, in one transaction. Hold the repository's lock.

    `writer` is whoever has just moved the branch. After a crash nobody knows.
    """
    with ctx.store.reading() as tx:
        old, new = tx.wiki_revisions(repo.id).head(), git.branch(BRANCH)
    if old == new:
        return
    journey = history.journey(git, old, new)
    steps = list(journey.steps)
    by_email = signers(ctx, (step.commit for step in steps))
    with ctx.store.writing() as tx:
        found(tx.repos.get(repo.id, None))  # It may have been deleted while we read Git.
        indexer = _Indexer(
            tx, repo, git, lambda who: by_email.get(who.email) or tx.accounts.user(who.name)
        )
        if journey.starts_again:
            indexer.forget_history()
        for step in steps:
            indexer.record(step, moves_pages=not journey.starts_again)
        indexer.settle(ctx, writer)
        indexer.revisions.set_head(new)


class _Indexer:
    """Records every revision, then stores each page that they touched once."""

    def __init__(
        self,
        tx: Transaction,
        repo: Repo,
        git: GitRepository,
        account_of: Callable[[Signature], Account | None],
    ) -> None:
        self.tx, self.repo, self.git, self.account_of = tx, repo, git, account_of
        self.pages, self.revisions = tx.wiki_pages(repo.id), tx.wiki_revisions(repo.id)
        self.touched: dict[str, Revision | None] = {}
        self.size_of = cache(lambda blob: len(git.blob(blob)) if blob else 0)

    def forget_history(self) -> None:
        """Pages stay until `settle`, so those that survive a force push keep their labels."""
        self.revisions.clear()
        self.touched = dict.fromkeys(self.pages.shas(PageFilter()))

    def record(self, step: history.Step, *, moves_pages: bool) -> None:
        commit = step.commit
        at = parse_time(commit.committer.at.isoformat(), "Commit", "date")
        author, committer = self.account_of(commit.author), self.account_of(commit.committer)
        for source, destination in step.moves.items():
            self.revisions.move(source, destination)
            self.touched[source] = None
            if moves_pages:
                self.pages.move(source, destination)
        is_merge = len(commit.parents) > 1
        for slug, blob in step.blobs.items():
            # A merge mostly repeats what the commits on its branches have already recorded.
            if slug in step.moves or (is_merge and blob == self.revisions.latest_blob(slug)):
                continue
            revision = Revision(commit.sha, blob, self.size_of(blob), at, author, committer)
            self.revisions.add(slug, revision)
            self.touched[slug] = revision

    def settle(self, ctx: Context, writer: Account | None) -> None:
        for slug, revision in self.touched.items():
            if revision is None or revision.blob is None:
                self.pages.delete(slug)
                continue
            body = history.text_of(self.git, revision.blob)
            self.pages.put(slug, revision, body)
            # Anyone can sign a commit with any name, so the writer's access counts where known.
            citer = writer or revision.author
            cited = references.targets(self.tx, replace(ctx, actor=citer), self.repo, body)
            source = Source(self.repo.id, CITATION, slug)
            self.tx.events.set_references(source, cited, citer or self.repo.owner)
