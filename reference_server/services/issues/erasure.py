"""Erasing an issue: the way out for a pasted secret, and the only rewriting of history."""

from collections.abc import Iterator

from reference_server.domain.errors import found
from reference_server.domain.issues.issues import Issue
from reference_server.domain.repos import Level, Repo, RepoRef
from reference_server.services.context import Context
from reference_server.services.git import memory_history
from reference_server.services.pacing import remove_in_turns
from reference_server.storage.store import Store
from reference_server.storage.transaction import Transaction


def delete_issue(ctx: Context, ref: RepoRef, number: int) -> None:
    """Its number is never used again."""

    def steps(tx: Transaction, repo: Repo) -> Iterator[None]:
        held = tx.issues.get(repo, number)
        return tx.removals.issue(found(None if held and held.is_pull else held).id)

    memory_history.erase(ctx.store, ctx.remove(ref, Level.ADMIN, steps))


def finish(store: Store, issue: Issue) -> None:
    """Go on with an erasure that was cut short."""
    remove_in_turns(store, lambda tx: tx.removals.issue(issue.id))
    memory_history.erase(store, issue.repo)
