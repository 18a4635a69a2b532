"""Repositories, with their labels and milestones."""

from urllib.parse import quote

from reference_server.domain.issues.issues import Label, Milestone
from reference_server.domain.repos import Level, Repo
from reference_server.protocols.caller import site
from reference_server.protocols.graphql.connections import Connection, Paging, listed, only
from reference_server.protocols.graphql.fields import Fields, Input, is_descending, lowered
from reference_server.services.nodes import loaders
from reference_server.services.nodes.loaders import InRepo
from reference_server.storage import listings


def page_of(repo: Repo) -> str:
    return f"{site().web}/{repo.full_name}"


REPO = Fields("Repository")
REPO.define(
    id=lambda it: it.node_id,
    database_id=lambda it: it.id,
    name_with_owner=lambda it: it.full_name,
    homepage_url=lambda it: it.homepage,
    url=page_of,
    ssh_url=lambda it: f"{page_of(it)}.git",
    resource_path=lambda it: f"/{it.full_name}",
    open_graph_image_url=lambda it: f"{site().web}/{it.owner.login}.png",
    visibility=lambda it: "PRIVATE" if it.private else "PUBLIC",
    is_private=lambda it: it.private,
    is_in_organization=lambda it: it.owner.is_org,
    has_issues_enabled=lambda it: it.has_issues,
    has_wiki_enabled=lambda it: it.has_wiki,
    is_blank_issues_enabled=lambda _: True,
    merge_commit_allowed=lambda _: True,
    rebase_merge_allowed=lambda _: True,
    squash_merge_allowed=lambda _: True,
    viewer_default_merge_method=lambda _: "MERGE",
    viewer_permission=lambda it: it.level.name,
    viewer_can_administer=lambda it: it.level >= Level.ADMIN,
)
Fields("Label", "Milestone", "IssueComment", subject="item").define(
    id=lambda it: it.item.node_id, repository=lambda it: it.repo
)
Fields("Label").define(
    url=lambda it: f"{page_of(it.repo)}/labels/{quote(it.item.name, safe='')}",
    updated_at=lambda _: None,  # It is not kept.
)
Fields("Milestone").define(
    url=lambda it: f"{page_of(it.repo)}/milestone/{it.item.number}",
    state=lambda it: it.item.state.upper(),
    closed=lambda it: it.item.state == "closed",
)


@REPO.batch
def assignable_users(
    repos: list[Repo], query: str | None = None, **paging: Paging
) -> list[Connection]:
    return listed(repos, listings.assignable(query or ""), loaders.accounts, paging)


@REPO.batch
def mentionable_users(repos: list[Repo], **arguments: Paging) -> list[Connection]:
    return assignable_users(repos, **arguments)


@REPO.batch
def label(repos: list[Repo], name: str) -> list[InRepo[Label] | None]:
    return only(repos, listings.labels(name=name), loaders.labels)


@REPO.batch
def labels(
    repos: list[Repo], order_by: Input | None, query: str | None = None, **paging: Paging
) -> list[Connection]:
    listing = listings.labels(
        containing=query or "",
        by_name=order_by is not None and order_by["field"] == "NAME",
        descending=is_descending(order_by),
    )
    return listed(repos, listing, loaders.labels, paging)


@REPO.batch
def milestone(repos: list[Repo], number: int) -> list[InRepo[Milestone] | None]:
    return only(repos, listings.milestones(number=number), loaders.milestones)


@REPO.batch
def milestones(
    repos: list[Repo], states: list[str] | None = None, **paging: Paging
) -> list[Connection]:
    listing = listings.milestones(states=lowered(states) if states else None)
    return listed(repos, listing, loaders.milestones, paging)
