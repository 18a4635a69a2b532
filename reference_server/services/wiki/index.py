"""Bringing the index up to date from Git: after a REST write, a push and a crash alike."""

from collections.abc import Iterator
from functools import cache, partial

from msgspec.structs import replace

from reference_server.domain.accounts import Account
from reference_server.domain.errors import found
from reference_server.domain.git.objects import NULL_SHA
from reference_server.domain.issues.events import Source
from reference_server.domain.repos import Repo
from reference_server.domain.times import parse_time
from reference_server.domain.wiki.analysis import analyze_page
from reference_server.domain.wiki.pages import BRANCH, CITATION, PageFilter, Revision
from reference_server.services.context import Context
from reference_server.services.git.authorship import signer
from reference_server.services.issues import references
from reference_server.services.pacing import Write, write_in_turns
from reference_server.storage.git import GitRepository
from reference_server.storage.transaction import Transaction
from reference_server.storage.wiki import history


def is_current(tx: Transaction, repo: Repo, git: GitRepository) -> bool:
    return tx.wiki_revisions(repo.id).head() == git.branch(BRANCH)


def catch_up(ctx: Context, repo: Repo, git: GitRepository, writer: Account | None = None) -> None:
    """Index what Git has and the index lacks. Hold the repository's lock.

    `writer` is whoever has just moved the branch. After a crash nobody knows.

    It may take many transactions. Until the last, the index's head is `NULL_SHA`: readers wait for
    the repository's lock, and after a crash the whole history is indexed again.
    """
    with ctx.store.reading() as tx:
        old, new = tx.wiki_revisions(repo.id).head(), git.branch(BRANCH)
    if old != new:
        indexer = _Indexer(ctx, repo, git, writer)
        write_in_turns(ctx.store, indexer.writes(old, new), indexer.mark_unfinished)


class _Indexer:
    """Records every revision, then stores each page that they touched once."""

    def __init__(
        self, ctx: Context, repo: Repo, git: GitRepository, writer: Account | None
    ) -> None:
        self._ctx, self._repo, self._git, self._writer = ctx, repo, git, writer
        self._touched: dict[str, Revision | None] = {}
        self._size_of = cache(lambda blob: len(git.blob(blob)) if blob else 0)
        self._account_of = cache(self._signer)

    def mark_unfinished(self, tx: Transaction) -> None:
        found(tx.repos.get(self._repo.id, None))  # It may have been deleted while we read Git.
        tx.wiki_revisions(self._repo.id).set_head(NULL_SHA)

    def writes(self, old: str | None, new: str | None) -> Iterator[Write]:
        repo_id, journey = self._repo.id, history.journey(self._git, old, new)
        steps = list(journey.steps)
        if journey.starts_again:
            # Pages stay for now, so those that survive a force push keep their labels.
            with self._ctx.store.reading() as tx:
                self._touched = dict.fromkeys(tx.wiki_pages(repo_id).shas(PageFilter()))
            yield lambda tx: tx.wiki_revisions(repo_id).clear()
        else:
            yield partial(self._move_pages, steps)
        for step in steps:
            for source, destination in step.moves.items():
                self._touched[source] = None
                yield partial(self._move_history, source, destination)
            for slug, revision in self._revisions(step):
                self._touched[slug] = revision
                yield partial(self._record, slug, revision, len(step.commit.parents) > 1)
        for slug, last in self._touched.items():
            yield self._settling(slug, last)
        yield lambda tx: tx.wiki_revisions(repo_id).set_head(new)

    def _revisions(self, step: history.Step) -> Iterator[tuple[str, Revision]]:
        commit = step.commit
        at = parse_time(commit.committer.at.isoformat(), "Commit", "date")
        author, committer = (
            self._account_of(who.name, who.email) for who in (commit.author, commit.committer)
        )
        for slug, blob in step.blobs.items():
            if slug not in step.moves:
                yield slug, Revision(commit.sha, blob, self._size_of(blob), at, author, committer)

    def _signer(self, name: str, email: str) -> Account | None:
        with self._ctx.store.reading() as tx:
            return signer(tx, email) or tx.accounts.user(name)

    def _move_pages(self, steps: list[history.Step], tx: Transaction) -> None:
        """All in the first transaction: Git does not have the labels that follow them."""
        for step in steps:
            for source, destination in step.moves.items():
                tx.wiki_pages(self._repo.id).move(source, destination)

    def _move_history(self, source: str, destination: str, tx: Transaction) -> None:
        tx.wiki_revisions(self._repo.id).move(source, destination)

    def _record(self, slug: str, revision: Revision, is_merge: bool, tx: Transaction) -> None:
        revisions = tx.wiki_revisions(self._repo.id)
        # A merge mostly repeats what the commits on its branches have already recorded.
        latest = revisions.latest(slug) if is_merge else None
        if not (is_merge and revision.blob == (latest and latest.blob)):
            revisions.add(slug, revision)

    def _settling(self, slug: str, last: Revision | None) -> Write:
        repo = self._repo
        if last is None or last.blob is None:
            return lambda tx: tx.wiki_pages(repo.id).forget(slug)
        body = history.text_of(self._git, last.blob)
        analysis = analyze_page(slug, body, self._ctx.host)

        def store(tx: Transaction) -> None:
            # Not `last`, which may be a merge that only repeated it.
            revision = found(tx.wiki_revisions(repo.id).latest(slug))
            tx.wiki_pages(repo.id).put(slug, revision, body, analysis)
            # Anyone can sign a commit with any name, so the writer's access counts where known.
            citer = self._writer or revision.author
            as_citer = replace(self._ctx, actor=citer)
            cited = references.targets(tx, as_citer, repo, analysis.text.issues)
            tx.events.set_references(Source(repo.id, CITATION, slug), cited, citer or repo.owner)

        return store
