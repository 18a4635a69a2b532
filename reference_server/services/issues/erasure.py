"""Erasing an issue: the way out for a pasted secret, and the only rewriting of history."""

from functools import partial

from reference_server.domain.errors import found
from reference_server.domain.repos import Level, RepoRef
from reference_server.services.context import Context
from reference_server.services.git import memory_history
from reference_server.services.pacing import write_in_turns
from reference_server.storage.transaction import Transaction


def delete_issue(ctx: Context, ref: RepoRef, number: int) -> None:
    """Its number is never used again. Its comments leave the index first, which is most work."""

    def unindex(key: int, tx: Transaction) -> None:
        tx.comment_text.forget(key)

    with ctx.reading(ref, Level.ADMIN) as (tx, repo):
        held = tx.issues.get(repo, number)
        issue = found(None if held and held.is_pull else held)
        comments = [partial(unindex, key) for key in tx.comments.ids_on(issue.id)]
    write_in_turns(ctx.store, [*comments, lambda tx: tx.issues.delete(issue)])
    memory_history.erase(ctx.store, repo)
