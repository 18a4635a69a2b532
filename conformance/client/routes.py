"""Names the route that a request asks for, whatever repository or issue it is about."""

import re

from conformance.client.target import Target
from conformance.spec.operations import Operation, operation_at

GRAPHQL, GIT = "GraphQL", "Git at /{owner}/{repo}.git"
UNROUTED = (404, 405, 501)  # How a backend says that it lacks a route.
_GIT = re.compile(r"/[^/]+/[^/]+?((\.wiki|\.issues)?\.git)/")


def is_crash(status: int | None) -> bool:
    return status is not None and status >= 500 and status not in UNROUTED


def path_of(target: Target, url: str) -> str:
    """Below whichever base it has, and without its query. `url` may be a path already."""
    address = url.partition("?")[0]
    for base in (target.api_url, target.ext_url, target.root_url):
        if f"{address}/".startswith(f"{base}/"):
            return address.removeprefix(base) or "/"
    return address


def operation_of(target: Target, method: str, url: str) -> Operation | None:
    return operation_at(method, path_of(target, url))


def route_of(target: Target, method: str, url: str) -> str | None:
    """As in "GET /search/issues". None for what is no route that we know of."""
    whole = target.api_url + url if url.startswith("/") else url  # The API may be at the root.
    if whole == target.graphql_url:
        return GRAPHQL
    if operation := operation_of(target, method, url):
        return str(operation)
    git = _GIT.match(whole.removeprefix(target.root_url))
    return f"Git at /{{owner}}/{{repo}}{git[1]}" if git else None
