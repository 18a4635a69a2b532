"""Teams: their settings, members and grants."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from reference_server.domain.accounts import Account
from reference_server.domain.errors import AlreadyExists, Invalid, found
from reference_server.domain.inputs import Line, Name, Names, given, sent_fields
from reference_server.domain.orgs import MembershipState, Privacy, Team, TeamRole, team_slug
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Level, Repo, RepoRef
from reference_server.domain.times import now
from reference_server.services.context import Context
from reference_server.services.issues import assignments
from reference_server.services.orgs import org_invitations
from reference_server.services.orgs.orgs import authorize_org
from reference_server.storage.transaction import Transaction


class NewTeam(Struct):
    name: Name
    description: Line | None = None
    privacy: Privacy | None = None
    maintainers: Names | None = None


class TeamChanges(Struct):
    name: Name | UnsetType = UNSET
    description: Line | UnsetType | None = UNSET
    privacy: Privacy | UnsetType = UNSET


class TeamMembership(Struct, frozen=True):
    team: Team
    user: Account
    role: TeamRole
    state: MembershipState


def create(ctx: Context, login: str, draft: NewTeam) -> Team:
    with ctx.store.writing() as tx:
        org = authorize_org(tx, ctx.user, login, "owner")
        slug, privacy = _free_slug(tx, org, draft.name), draft.privacy or "closed"
        key = tx.teams.add(
            org, slug=slug, name=draft.name, description=draft.description, privacy=privacy
        )
        for username in draft.maintainers or ():
            user = tx.accounts.user(username)
            if not user or not tx.orgs.role(org, user):
                raise Invalid("Team", "maintainers", f"names {username!r}, who is not a member")
            tx.teams.set_role(key, user, "maintainer")
        return _team(tx, ctx, login, slug)


def get(ctx: Context, login: str, slug: str) -> Team:
    with ctx.store.reading() as tx:
        return _team(tx, ctx, login, slug)


def in_org(ctx: Context, login: str, window: Window) -> Paged[Team]:
    with ctx.store.reading() as tx:
        return tx.teams.of_org(authorize_org(tx, ctx.user, login, "member"), ctx.user, window)


def own(ctx: Context, window: Window) -> Paged[Team]:
    with ctx.store.reading() as tx:
        return tx.teams.joined_by(ctx.user, window)


def edit(ctx: Context, login: str, slug: str, changes: TeamChanges) -> Team:
    with ctx.store.writing() as tx:
        team = _team(tx, ctx, login, slug, "maintainer")
        slug = _free_slug(tx, team.org, given(changes.name, team.name), team)
        tx.teams.change(team, **sent_fields(changes), slug=slug, updated_at=now())
        return _team(tx, ctx, login, slug)


def delete(ctx: Context, login: str, slug: str) -> None:
    with ctx.store.writing() as tx:
        team = _team(tx, ctx, login, slug, "owner")
        tx.teams.delete(team)
    assignments.drop_lapsed(ctx, team.org)


def members(
    ctx: Context, login: str, slug: str, role: TeamRole | None, window: Window
) -> Paged[Account]:
    with ctx.store.reading() as tx:
        return tx.teams.members(_team(tx, ctx, login, slug), role, window)


def membership(ctx: Context, login: str, slug: str, username: str) -> TeamMembership:
    with ctx.store.reading() as tx:
        team, user = _team(tx, ctx, login, slug), found(tx.accounts.user(username))
        if role := tx.teams.role(team, user):
            return TeamMembership(team, user, role, "active")
        invitation = found(tx.org_invitations.get(org_id=team.org.id, invitee_id=user.id))
        return TeamMembership(team, user, found(invitation.teams.get(team.id)), "pending")


def put_member(
    ctx: Context, login: str, slug: str, username: str, role: TeamRole
) -> TeamMembership:
    """Add a member of the organization at once. Anyone else is invited to it, by an owner only."""
    with ctx.store.writing() as tx:
        team, user = _team(tx, ctx, login, slug, "maintainer"), found(tx.accounts.user(username))
        if tx.orgs.role(team.org, user):
            tx.teams.set_role(team.id, user, role)
            return TeamMembership(team, user, role, "active")
        authorize_org(tx, ctx.user, login, "owner")
        org_invitations.invite(tx, ctx.user, team.org, user, None, {team.id: role})
        return TeamMembership(team, user, role, "pending")


def remove_member(ctx: Context, login: str, slug: str, username: str) -> None:
    with ctx.store.writing() as tx:
        team = _team(tx, ctx, login, slug, None if ctx.is_caller(username) else "maintainer")
        user = found(tx.accounts.user(username))
        tx.teams.set_role(team.id, user, None)
        if invitation := tx.org_invitations.get(org_id=team.org.id, invitee_id=user.id):
            tx.org_invitations.drop_team(invitation, team.id)
    assignments.drop_lapsed(ctx, team.org)


def repos(ctx: Context, login: str, slug: str, window: Window) -> Paged[tuple[Repo, Level]]:
    with ctx.store.reading() as tx:
        return tx.teams.repos(_team(tx, ctx, login, slug), ctx.user, window)


def grant(ctx: Context, login: str, slug: str, ref: RepoRef) -> tuple[Repo, Level]:
    with ctx.reading(ref) as (tx, repo):
        team = _team(tx, ctx, login, slug)
        return repo, found(tx.teams.levels(repo).get(team.id))


def set_grant(ctx: Context, login: str, slug: str, ref: RepoRef, level: Level) -> None:
    """Give the team a level in one of its organization's repositories, or none."""
    with ctx.writing(ref, Level.ADMIN) as (tx, repo):
        team = _team(tx, ctx, login, slug)
        if repo.owner.id != team.org.id:
            raise Invalid("Team", "repository", f"must belong to {team.org.login}")
        tx.teams.set_level(team, repo, level)
    assignments.drop_lapsed(ctx, team.org)


def with_access(ctx: Context, ref: RepoRef, window: Window) -> Paged[tuple[Team, Level]]:
    with ctx.reading(ref) as (tx, repo):
        levels = tx.teams.levels(repo)
        page = tx.teams.by_ids(levels, ctx.user, window)
        return Paged([(team, levels[team.id]) for team in page.items], page.total)


def _team(
    tx: Transaction,
    ctx: Context,
    login: str,
    slug: str,
    needs: Literal["maintainer", "owner"] | None = None,
) -> Team:
    """The team, if the caller can see it and has the role. Owners have every role."""
    team = found(tx.teams.get(found(tx.orgs.get(login)), slug, ctx.user))
    if needs and needs != tx.teams.role(team, ctx.user):
        authorize_org(tx, ctx.user, login, "owner")
    return team


def _free_slug(tx: Transaction, org: Account, name: str, holder: Team | None = None) -> str:
    slug = team_slug(name)
    if tx.teams.holder_of(org, slug) not in (None, holder and holder.id):
        raise AlreadyExists("Team", "name")
    return slug
