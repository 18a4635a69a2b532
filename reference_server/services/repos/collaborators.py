"""Sharing a repository directly, and asking who has access to it."""

from typing import Literal

from reference_server.domain.accounts import Account
from reference_server.domain.errors import Invalid, NotFound, found
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Collaborator, Level, Repo, RepoInvitation, RepoRef
from reference_server.services.context import Context
from reference_server.services.issues import assignments


def in_repo(
    ctx: Context,
    ref: RepoRef,
    affiliation: Literal["all", "direct", "outside"],
    at_least: Level,
    window: Window,
) -> tuple[Repo, Paged[Collaborator]]:
    with ctx.reading(ref, Level.WRITE) as (tx, repo):
        return repo, tx.grants.holders(repo, window, affiliation, at_least)


def assignable(ctx: Context, ref: RepoRef, window: Window) -> Paged[Account]:
    with ctx.reading(ref) as (tx, repo):
        page = tx.grants.holders(repo, window)
        return Paged([holder.user for holder in page.items], page.total)


def grant_of(ctx: Context, ref: RepoRef, login: str, needs: Level) -> tuple[Repo, Account, Level]:
    """Someone's strongest grant. `needs` is the level it takes to ask about anyone else."""
    with ctx.reading(ref, Level.READ if ctx.is_caller(login) else needs) as (tx, repo):
        user = found(tx.accounts.user(login))
        return repo, user, tx.grants.level(repo, user)


def require_grant(ctx: Context, ref: RepoRef, login: str, needs: Level) -> None:
    if not grant_of(ctx, ref, login, needs)[2]:
        raise NotFound


def put(ctx: Context, ref: RepoRef, login: str, level: Level) -> RepoInvitation | None:
    """Change a collaborator's level at once, or invite anyone else."""
    with ctx.writing(ref, Level.ADMIN) as (tx, repo):
        user = found(tx.accounts.user(login))
        if user.id == repo.owner.id:
            raise Invalid("Repository", "collaborator", "cannot be the repository's owner")
        if tx.grants.is_direct(repo, user):
            tx.grants.set_direct(repo, user, level)
            return None
        tx.repo_invitations.put(repo, user, ctx.user, level)
        return tx.repo_invitations.get(ctx.user, repo_id=repo.id, invitee_id=user.id)


def remove(ctx: Context, ref: RepoRef, login: str) -> None:
    """Withdraw a direct grant or its invitation. Collaborators may remove themselves."""
    with ctx.writing(ref, Level.READ if ctx.is_caller(login) else Level.ADMIN) as (tx, repo):
        user = found(tx.accounts.user(login))
        if user.id == repo.owner.id:
            raise Invalid("Repository", "collaborator", "cannot be the repository's owner")
        tx.grants.set_direct(repo, user, Level.NONE)
        tx.repo_invitations.withdraw(repo, user)
    assignments.drop_lapsed(ctx, repo.owner)


def invitations(ctx: Context, ref: RepoRef, window: Window) -> Paged[RepoInvitation]:
    with ctx.reading(ref, Level.ADMIN) as (tx, repo):
        return tx.repo_invitations.where(ctx.user, window, repo_id=repo.id)


def reinvite(ctx: Context, ref: RepoRef, key: int, level: Level | None) -> RepoInvitation:
    with ctx.writing(ref, Level.ADMIN) as (tx, repo):
        offers = tx.repo_invitations
        offer = found(offers.get(ctx.user, id=key, repo_id=repo.id))
        offers.put(repo, offer.invitee, offer.inviter, level or offer.level)
        return found(offers.get(ctx.user, id=key))


def cancel_invitation(ctx: Context, ref: RepoRef, key: int) -> None:
    with ctx.writing(ref, Level.ADMIN) as (tx, repo):
        offers = tx.repo_invitations
        offers.withdraw(repo, found(offers.get(ctx.user, id=key, repo_id=repo.id)).invitee)


def own_invitations(ctx: Context, window: Window) -> Paged[RepoInvitation]:
    with ctx.store.reading() as tx:
        return tx.repo_invitations.where(ctx.user, window, invitee_id=ctx.user.id)


def answer_invitation(ctx: Context, key: int, *, accept: bool) -> None:
    with ctx.store.writing() as tx:
        offer = found(tx.repo_invitations.get(ctx.user, id=key, invitee_id=ctx.user.id))
        tx.repo_invitations.withdraw(offer.repo, ctx.user)
        if accept:
            tx.grants.set_direct(offer.repo, ctx.user, offer.level)
