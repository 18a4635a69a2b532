"""Organizations and their settings."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from reference_server.domain.accounts import Account, valid_login
from reference_server.domain.errors import AlreadyExists, Forbidden, found
from reference_server.domain.inputs import Line, Name, sent_fields
from reference_server.domain.orgs import OrgProfile
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Level, parse_grant
from reference_server.domain.times import now
from reference_server.services.context import Context
from reference_server.services.issues import assignments
from reference_server.storage.transaction import Transaction


class NewOrg(Struct):
    login: Name
    name: Name | None = None
    description: Line | None = None
    default_repository_permission: Name | None = None


class OrgChanges(Struct):
    name: Name | UnsetType | None = UNSET
    description: Line | UnsetType | None = UNSET
    default_repository_permission: Name | UnsetType = UNSET


def get(ctx: Context, key: str | int) -> OrgProfile:
    with ctx.store.reading() as tx:
        return tx.orgs.profile(found(tx.orgs.get(key)), ctx.actor)


def joined_by(ctx: Context, username: str, window: Window) -> Paged[OrgProfile]:
    """The caller's organizations. Membership is private, so anyone else appears to have none."""
    with ctx.store.reading() as tx:
        user = found(tx.accounts.get(username))
        return tx.orgs.joined_by(user, window) if ctx.is_caller(username) else Paged([], 0)


def create(ctx: Context, draft: NewOrg) -> OrgProfile:
    login = valid_login(draft.login, "Organization")
    level = _default_level(draft.default_repository_permission or "none")
    with ctx.store.writing() as tx:
        if tx.accounts.get(login):
            raise AlreadyExists("Organization", "login")
        org = tx.accounts.add(login, "organization", name=draft.name, description=draft.description)
        tx.accounts.change(org, default_level=level)
        for owner in filter(None, (ctx.user, tx.bindings.human_of(ctx.user))):
            tx.orgs.set_role(org, owner, "admin")
        return tx.orgs.profile(org, ctx.user)


def edit(ctx: Context, login: str, changes: OrgChanges) -> OrgProfile:
    with ctx.store.writing() as tx:
        org = authorize_org(tx, ctx.user, login, "owner")
        fields = sent_fields(changes)
        if (word := fields.pop("default_repository_permission", None)) is not None:
            fields["default_level"] = _default_level(word)
        tx.accounts.change(org, **fields, updated_at=now())
    assignments.drop_lapsed(ctx, org)
    return get(ctx, org.id)


def authorize_org(
    tx: Transaction, user: Account, login: str, needs: Literal["member", "owner"]
) -> Account:
    """Return the organization if the user's role in it is enough. That it exists is public."""
    org = found(tx.orgs.get(login))
    role = tx.orgs.role(org, user)
    if role is None or (needs == "owner" and role != "admin"):
        raise Forbidden(f"Must be {'an owner' if needs == 'owner' else 'a member'} of {org.login}")
    return org


def _default_level(word: str) -> Level:
    if word == "none":
        return Level.NONE
    return parse_grant(word, "Organization", "default_repository_permission")
