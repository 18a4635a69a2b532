"""Erasing an issue: the way out for a pasted secret, and the only rewriting of history."""

from reference_server.domain.errors import found
from reference_server.domain.repos import Level, RepoRef
from reference_server.services.context import Context
from reference_server.services.git import memory_history


def delete_issue(ctx: Context, ref: RepoRef, number: int) -> None:
    """Its number is never used again."""
    with ctx.writing(ref, Level.ADMIN) as (tx, repo):
        issue = tx.issues.get(repo, number)
        tx.issues.delete(found(None if issue and issue.is_pull else issue))
    memory_history.erase(ctx.store, repo)
