"""Closing issues by keyword, when a pull request or a commit reaches the default branch."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from reference_server.domain.issues.mentions import closed_issues
from reference_server.domain.repos import Level, Repo
from reference_server.domain.times import now
from reference_server.services.context import Context
from reference_server.services.issues import issue_log, references
from reference_server.services.pacing import Write, write_in_turns
from reference_server.storage.transaction import Transaction


class Landed(NamedTuple):
    text: str
    commit_id: str | None = None  # If the text is a commit's message.
    pull_id: int | None = None  # If it is a pull request's body.


def close_named(ctx: Context, repo: Repo, texts: Iterable[Landed]) -> None:
    """Close the open issues that the texts say they fix, wherever the caller may write."""
    write_in_turns(ctx.store, _closings(ctx, repo, texts))


def _closings(ctx: Context, repo: Repo, texts: Iterable[Landed]) -> Iterator[Write]:
    for landed in texts:
        if refs := closed_issues(landed.text, ctx.host):
            with ctx.store.reading() as tx:
                ids = references.targets(tx, ctx, repo, refs)
            yield from (
                partial(_close, ctx, repo, key, landed) for key in ids if key != landed.pull_id
            )


def _close(ctx: Context, repo: Repo, key: int, landed: Landed, tx: Transaction) -> None:
    for issue in tx.issues.by_ids([key], ctx.actor):
        if issue.state == "open" and issue.repo.level >= Level.WRITE:
            closed = replace(
                issue, state="closed", state_reason="completed", closed_at=now(), closed_by=ctx.user
            )
            # Readers of another repository may not be entitled to know the commit.
            commit_id = landed.commit_id if issue.repo.id == repo.id else None
            issue_log.record_change(tx, ctx, issue, closed, commit_id=commit_id)
