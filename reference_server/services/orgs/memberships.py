"""Who belongs to an organization. Membership is never public."""

from reference_server.domain.accounts import Account
from reference_server.domain.errors import Conflict, Invalid, NotFound, found
from reference_server.domain.orgs import Membership, MembershipState, OrgRole
from reference_server.domain.paging import Paged, Window
from reference_server.services.context import Context
from reference_server.services.issues import assignments
from reference_server.services.orgs import org_invitations
from reference_server.services.orgs.orgs import authorize_org
from reference_server.storage.transaction import Transaction


def members(ctx: Context, login: str, role: OrgRole | None, window: Window) -> Paged[Account]:
    with ctx.store.reading() as tx:
        org = found(tx.orgs.get(login))
        return tx.orgs.members(org, role, window) if tx.orgs.role(org, ctx.actor) else Paged([], 0)


def is_member(ctx: Context, login: str, username: str) -> bool:
    """To an outsider, nobody is."""
    with ctx.store.reading() as tx:
        org = found(tx.orgs.get(login))
        return all(tx.orgs.role(org, user) for user in (ctx.actor, tx.accounts.user(username)))


def get(ctx: Context, login: str, username: str) -> Membership:
    with ctx.store.reading() as tx:
        if ctx.is_caller(username):
            return _membership(tx, found(tx.orgs.get(login)), ctx.user)
        org = authorize_org(tx, ctx.user, login, "member")
        return _membership(tx, org, found(tx.accounts.user(username)))


def own(ctx: Context, state: MembershipState | None, window: Window) -> Paged[Membership]:
    with ctx.store.reading() as tx:
        return tx.orgs.memberships(ctx.user, state, window)


def put(ctx: Context, login: str, username: str, role: OrgRole) -> Membership:
    """Change a member's role at once, or invite anyone else."""
    with ctx.store.writing() as tx:
        org = authorize_org(tx, ctx.user, login, "owner")
        user = found(tx.accounts.user(username))
        if tx.orgs.role(org, user):
            tx.orgs.set_role(org, user, role)
            _require_an_owner(tx, org)
        else:
            org_invitations.invite(tx, ctx.user, org, user, role, {})
        membership = _membership(tx, org, user)
    assignments.drop_lapsed(ctx, org)  # An owner who is demoted may be left with no grant.
    return membership


def accept(ctx: Context, login: str) -> Membership:
    with ctx.store.writing() as tx:
        org = found(tx.orgs.get(login))
        if invitation := tx.org_invitations.get(org_id=org.id, invitee_id=ctx.user.id):
            org_invitations.admit(tx, invitation)
        return _membership(tx, org, ctx.user)


def remove(ctx: Context, login: str, username: str) -> None:
    """End a membership or cancel its invitation. Direct grants stay. A member may leave."""
    with ctx.store.writing() as tx:
        org = authorize_org(tx, ctx.user, login, "member" if ctx.is_caller(username) else "owner")
        user = found(tx.accounts.user(username))
        if tx.orgs.role(org, user):
            tx.orgs.remove(org, user)
            _require_an_owner(tx, org)
        else:
            offers = tx.org_invitations
            offers.delete(found(offers.get(org_id=org.id, invitee_id=user.id)))
    assignments.drop_lapsed(ctx, org)


def outside_collaborators(ctx: Context, login: str, window: Window) -> Paged[Account]:
    with ctx.store.reading() as tx:
        return tx.orgs.outside_collaborators(authorize_org(tx, ctx.user, login, "owner"), window)


def remove_outside_collaborator(ctx: Context, login: str, username: str) -> None:
    with ctx.store.writing() as tx:
        org = authorize_org(tx, ctx.user, login, "owner")
        user = found(tx.accounts.user(username))
        if tx.orgs.role(org, user):
            raise Invalid("Organization", "username", "is a member, not an outside collaborator")
        tx.orgs.revoke_direct_grants(org, user)
    assignments.drop_lapsed(ctx, org)


def _membership(tx: Transaction, org: Account, user: Account) -> Membership:
    if role := tx.orgs.role(org, user):
        return Membership(org, user, role, "active")
    if invitation := tx.org_invitations.get(org_id=org.id, invitee_id=user.id):
        return Membership(org, user, invitation.role, "pending")
    raise NotFound


def _require_an_owner(tx: Transaction, org: Account) -> None:
    if not tx.orgs.members(org, "admin", Window(0, 1)).items:
        raise Conflict(f"{org.login} must keep at least one owner")
