"""Search."""

from flask import Response, request
from msgspec.structs import replace

from reference_server.domain.inputs import not_blank
from reference_server.domain.issues.filters import IssueSort
from reference_server.domain.search.query import SearchQuery
from reference_server.protocols.caller import Site
from reference_server.protocols.rest.render import repos as render_repos
from reference_server.protocols.rest.render import search as render
from reference_server.protocols.rest.replies import Json, links, reply
from reference_server.protocols.rest.requests import descending, flag, parameter, window
from reference_server.protocols.rest.routes import Routes, api
from reference_server.services.context import Context
from reference_server.services.search import search

_SORTS: dict[str, IssueSort] = {"created": "created", "updated": "updated", "comments": "comments"}


def issue_query(ctx: Context, text: str) -> SearchQuery:
    """The text, with the request's `sort` and `order`."""
    query = search.understand(ctx, text)
    if sort := _SORTS.get(parameter("sort")):  # Any other means best match.
        order = descending(by_default=True, name="order")
        query = replace(
            query, sorted=True, filter=replace(query.filter, sort=sort, descending=order)
        )
    return query


@Routes(api).view("GET /search/issues")
def search_issues(ctx: Context, site: Site) -> Response:
    query = issue_query(ctx, _text())
    page = search.issues(ctx, query, window())
    items = [render.hit(site, hit) for hit in page.items]
    debug, highlight = flag("debug"), "text-match" in request.headers.get("Accept", "")
    for item, hit in zip(items, page.items, strict=True):
        if debug:
            item["debug"] = render.explanation(query, hit)
        if highlight:
            item["text_matches"] = render.text_matches(query, hit, item["url"])
    return _results(items, page.total, search_type="lexical")


@Routes(api).view("GET /search/repositories")
def search_repos(ctx: Context, site: Site) -> Response:
    by_update = parameter("sort") == "updated"
    order = by_update and descending(by_default=True, name="order")
    page = search.repos(ctx, _text(), "updated" if by_update else "full_name", order, window())
    items = [render_repos.repo(site, repo) | {"score": 1.0} for repo in page.items]
    return _results(items, page.total)


def _text() -> str:
    return not_blank(parameter("q"), "Search", "q")


def _results(items: list[Json], total: int, **extra: str) -> Response:
    # Octokit's paginator takes the first key that it does not know for the list.
    data = {"total_count": total, "incomplete_results": False, "items": items, **extra}
    return reply(data, headers=links(total))
