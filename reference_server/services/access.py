"""The one gate to a repository, for every protocol."""

from reference_server.domain.accounts import Account
from reference_server.domain.errors import Forbidden, NotFound, Unauthenticated
from reference_server.domain.repos import Level, Repo, RepoRef
from reference_server.storage.transaction import Transaction


def authorize(tx: Transaction, actor: Account | None, ref: RepoRef, needs: Level) -> Repo:
    """Return the repository if the actor's strongest grant is enough."""
    if actor is None and needs > Level.READ:
        raise Unauthenticated
    repo = readable(tx, actor, ref)
    if repo is None:
        raise NotFound  # A 403 would confirm that a private repository exists.
    if repo.level < needs:
        raise Forbidden(f"Must have {needs.word} access to {repo.full_name}")
    return repo


def readable(tx: Transaction, actor: Account | None, ref: RepoRef) -> Repo | None:
    """For callers to whom a missing or hidden repository is not an error."""
    repo = tx.repos.get(ref, actor)
    return repo if repo and repo.level else None
