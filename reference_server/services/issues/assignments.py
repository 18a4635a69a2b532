"""Unassigning whoever has lost access."""

from functools import partial

from msgspec.structs import replace

from reference_server.domain.accounts import Account
from reference_server.services.context import Context
from reference_server.services.issues import issue_log
from reference_server.services.pacing import write_in_turns
from reference_server.storage.transaction import Transaction


def drop_lapsed(ctx: Context, owner: Account) -> None:
    """Call it after a transaction that may have ended a grant on this owner's repositories."""
    with ctx.store.reading() as tx:
        ids = tx.issues.with_lapsed_assignees(owner)
    write_in_turns(ctx.store, (partial(_drop, ctx, key) for key in ids))


def _drop(ctx: Context, key: int, tx: Transaction) -> None:
    for issue in tx.issues.by_ids([key], ctx.actor):
        kept = tuple(user for user in issue.assignees if tx.grants.level(issue.repo, user))
        issue_log.record_change(tx, ctx, issue, replace(issue, assignees=kept))
