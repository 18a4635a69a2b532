"""Users and organizations."""

from reference_server.domain.accounts import Account
from reference_server.domain.repos import Repo, RepoSort
from reference_server.protocols.caller import context, site
from reference_server.protocols.graphql.connections import Connection, Paging, listed, only
from reference_server.protocols.graphql.fields import Fields, Input, is_descending, lowered
from reference_server.services.nodes import loaders
from reference_server.storage import listings

_SORTS: dict[str, RepoSort] = {
    "CREATED_AT": "created",
    "UPDATED_AT": "updated",
    "PUSHED_AT": "pushed",
    "NAME": "full_name",
}

OWNER, USER, ORG = Fields("User", "Organization"), Fields("User"), Fields("Organization")
OWNER.define(
    id=lambda it: it.node_id,
    database_id=lambda it: it.id,
    url=lambda it: f"{site().web}/{it.login}",
    avatar_url=lambda it: f"{site().web}/{it.login}.png",
)
USER.define(bio=lambda it: it.description, is_viewer=lambda it: it.id == context().user.id)


@OWNER.batch
def repository(owners: list[Account], name: str) -> list[Repo | None]:
    return only(owners, listings.repos(context().actor, name=name), loaders.repos)


@OWNER.batch
def repositories(
    owners: list[Account],
    owner_affiliations: list[str | None] | None,
    affiliations: list[str | None] | None = None,
    privacy: str | None = None,
    visibility: str | None = None,
    is_fork: bool | None = None,
    order_by: Input | None = None,
    **paging: Paging,
) -> list[Connection]:
    allowed = {"PUBLIC", "PRIVATE"}.intersection(*({it} for it in (privacy, visibility) if it))
    listing = listings.repos(
        context().actor,
        affiliations=lowered(owner_affiliations or ["OWNER", "COLLABORATOR"]),
        viewer_affiliations=lowered(affiliations) if affiliations else None,
        privacy=[] if is_fork else [each == "PRIVATE" for each in allowed],
        sort=_SORTS[order_by["field"]] if order_by else "created",
        descending=is_descending(order_by),
    )
    return listed(owners, listing, loaders.repos, paging)


@USER.batch
def organizations(users: list[Account], **paging: Paging) -> list[Connection]:
    return listed(users, listings.orgs(context().actor), loaders.accounts, paging)


@ORG.batch
def members_with_role(orgs: list[Account], **paging: Paging) -> list[Connection]:
    return listed(orgs, listings.members(context().actor), loaders.accounts, paging)


@ORG.batch
def viewer_is_a_member(orgs: list[Account]) -> list[bool]:
    return _viewer_has(orgs, role=None)


@ORG.batch
def viewer_can_administer(orgs: list[Account]) -> list[bool]:
    return _viewer_has(orgs, role="admin")


def _viewer_has(orgs: list[Account], role: str | None) -> list[bool]:
    ctx = context()
    counts = loaders.counts(ctx, listings.own_orgs(ctx.user, role), [org.id for org in orgs])
    return [counts[org.id] > 0 for org in orgs]
