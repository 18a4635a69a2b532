"""Inviting people into an organization, and their answers."""

from typing import Annotated

from msgspec import Meta, Struct

from reference_server.domain.accounts import Account
from reference_server.domain.errors import Invalid, NotFound, found
from reference_server.domain.inputs import Name
from reference_server.domain.orgs import (
    OrgInvitation,
    OrgRole,
    OrgRoleWord,
    Team,
    TeamRole,
    org_role,
)
from reference_server.domain.paging import EVERYTHING, Paged, Window
from reference_server.domain.times import now
from reference_server.services.context import Context
from reference_server.services.orgs.orgs import authorize_org
from reference_server.storage.transaction import Transaction

_DEFAULT_DAYS = 7
_DAY_SECONDS = 86_400


class NewInvitation(Struct):
    invitee_login: Name | None = None
    invitee_id: int | None = None
    role: OrgRoleWord | None = None
    team_ids: Annotated[list[int], Meta(max_length=100)] | None = None
    expires_in_days: Annotated[int, Meta(ge=1, le=3650)] | None = None


def create(ctx: Context, login: str, draft: NewInvitation) -> OrgInvitation:
    with ctx.store.writing() as tx:
        org = authorize_org(tx, ctx.user, login, "owner")
        key = draft.invitee_login or draft.invitee_id
        if key is None:
            raise Invalid("Invitation", "invitee_login", "or invitee_id is needed", "missing_field")
        invitee = found(tx.accounts.user(key))
        if tx.orgs.role(org, invitee):
            raise Invalid("Invitation", "invitee", "is already a member", "already_exists")
        wanted = set(draft.team_ids or ())
        known = tx.teams.by_ids(wanted, ctx.user, EVERYTHING).items
        teams: dict[int, TeamRole] = {team.id: "member" for team in known if team.org.id == org.id}
        if len(teams) < len(wanted):
            raise NotFound(f"{org.login} has no team with id {min(wanted - teams.keys())}")
        role = org_role(draft.role or "member")
        return invite(tx, ctx.user, org, invitee, role, teams, draft.expires_in_days)


def invite(
    tx: Transaction,
    inviter: Account,
    org: Account,
    invitee: Account,
    role: OrgRole | None,
    teams: dict[int, TeamRole],
    days: int | None = None,
) -> OrgInvitation:
    """Invite, or renew a pending invitation: its teams stay, and its role if none is given."""
    offers = tx.org_invitations
    if earlier := offers.get(org_id=org.id, invitee_id=invitee.id):
        role, teams = role or earlier.role, earlier.teams | teams
    expires_at = now((days or _DEFAULT_DAYS) * _DAY_SECONDS)
    offers.put(org, invitee, inviter, role or "member", teams, expires_at)
    return found(offers.get(org_id=org.id, invitee_id=invitee.id))


def pending(ctx: Context, login: str, window: Window) -> Paged[OrgInvitation]:
    with ctx.store.reading() as tx:
        org = authorize_org(tx, ctx.user, login, "owner")
        return tx.org_invitations.where(window, org_id=org.id)


def teams_of(ctx: Context, login: str, key: int, window: Window) -> Paged[Team]:
    with ctx.store.reading() as tx:
        return tx.teams.by_ids(_sent(tx, ctx, login, key).teams, ctx.user, window)


def cancel(ctx: Context, login: str, key: int) -> None:
    with ctx.store.writing() as tx:
        tx.org_invitations.delete(_sent(tx, ctx, login, key))


def own(ctx: Context, window: Window) -> Paged[OrgInvitation]:
    with ctx.store.reading() as tx:
        return tx.org_invitations.where(window, invitee_id=ctx.user.id)


def answer(ctx: Context, key: int, *, accept: bool) -> None:
    with ctx.store.writing() as tx:
        invitation = found(tx.org_invitations.get(id=key, invitee_id=ctx.user.id))
        if accept:
            admit(tx, invitation)
        else:
            tx.org_invitations.delete(invitation)


def admit(tx: Transaction, invitation: OrgInvitation) -> None:
    tx.org_invitations.delete(invitation)
    tx.orgs.set_role(invitation.org, invitation.invitee, invitation.role)
    for team_id, role in invitation.teams.items():
        tx.teams.set_role(team_id, invitation.invitee, role)


def _sent(tx: Transaction, ctx: Context, login: str, key: int) -> OrgInvitation:
    org = authorize_org(tx, ctx.user, login, "owner")
    return found(tx.org_invitations.get(id=key, org_id=org.id))
