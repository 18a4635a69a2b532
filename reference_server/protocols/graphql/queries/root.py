"""Where queries begin."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from reference_server.domain.accounts import Account
from reference_server.domain.errors import NotFound
from reference_server.domain.inputs import not_blank
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Repo, RepoName
from reference_server.domain.times import clock, now
from reference_server.protocols.caller import context
from reference_server.protocols.graphql import connections
from reference_server.protocols.graphql.connections import Paging
from reference_server.protocols.graphql.errors import unresolved
from reference_server.protocols.graphql.fields import Fields
from reference_server.protocols.graphql.nodes import look_up, require
from reference_server.protocols.rest import replies
from reference_server.services.accounts import identity
from reference_server.services.nodes import loaders
from reference_server.services.search import search as searching

QUERY = Fields("Query")
QUERY.define(
    viewer=lambda _: context().user,
    node=lambda _, id: require(id),
    nodes=lambda _, ids: look_up(ids),
)


@QUERY.field
def repository_owner(_: None, login: str) -> Account | None:
    try:
        return identity.profile(context(), login).account
    except NotFound:
        return None


@QUERY.field
def user(_: None, login: str) -> Account:
    account = repository_owner(None, login)
    if account is None or account.is_org:
        raise unresolved(f"a User with the login of '{login}'")
    return account


@QUERY.field
def organization(_: None, login: str) -> Account:
    account = repository_owner(None, login)
    if account is None or not account.is_org:
        raise unresolved(f"an Organization with the login of '{login}'")
    return account


@QUERY.field
def repository(_: None, owner: str, name: str) -> Repo:
    try:
        return context().repo(RepoName(owner, name))
    except NotFound:
        raise unresolved(f"a Repository with the name '{owner}/{name}'") from None


@QUERY.field
def rate_limit(_: None) -> SimpleNamespace:
    rate = replies.rate_limit()
    return SimpleNamespace(**rate, cost=0, reset_at=now(rate["reset"] + 0.5 - clock.seconds()))


@QUERY.field
def search(_: None, query: str, type: str, **paging: Paging) -> SimpleNamespace:
    of_repos = type == "REPOSITORY"
    find: Callable[[str, Window], Paged[Any]] = _find_repos if of_repos else _find_issues
    found = connections.ranked(partial(find, not_blank(query, "Search", "query")), paging)
    issues, repositories = (connections.EMPTY, found) if of_repos else (found, connections.EMPTY)
    return SimpleNamespace(found=found, issues=issues, repositories=repositories)


Fields("SearchResultItemConnection", subject="found").define(
    issue_count=lambda it: it.issues.total_count,
    repository_count=lambda it: it.repositories.total_count,
)


def _find_issues(text: str, window: Window) -> Paged[Any]:
    ctx = context()
    hits = searching.issues(ctx, searching.understand(ctx, text), window)
    pulls = [hit.issue.id for hit in hits.items if hit.issue.is_pull]
    whole = loaders.load(ctx, loaders.issues, pulls) if pulls else {}
    items = [whole.get(hit.issue.id) if hit.issue.is_pull else hit.issue for hit in hits.items]
    return Paged(items, hits.total)


def _find_repos(text: str, window: Window) -> Paged[Repo]:
    """GraphQL has no argument for the order, so it comes as a qualifier."""
    words = text.split()
    orders = [word for word in words if word.startswith("sort:updated")]
    rest = " ".join(word for word in words if word not in orders and word != "archived:false")
    descending = bool(orders) and not orders[-1].endswith("-asc")
    return searching.repos(
        context(), rest, "updated" if orders else "full_name", descending, window
    )
