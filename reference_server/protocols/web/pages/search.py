"""How a search was read, and why each hit ranks where it does."""

from functools import partial

from flask import Response, request

from reference_server.domain.errors import NotFound
from reference_server.domain.repos.repos import RepoName
from reference_server.protocols.rest.render.search import explanation
from reference_server.protocols.web.paging import window
from reference_server.protocols.web.replies import page
from reference_server.protocols.web.routes import web
from reference_server.protocols.web.session import viewer
from reference_server.services.repos import repos
from reference_server.services.search import search

_HITS = 20


@web.get("/-/search")
def find() -> Response:
    """`scope` holds the qualifiers that a repository's own search box adds."""
    text = " ".join(request.args.get(name, "") for name in ("q", "scope")).strip()
    if not text:
        return page("search.html", title="Search", text="")
    query = search.understand(viewer(), text)
    return page(
        "search.html",
        title="Search",
        text=text,
        query=query,
        is_hidden=query.repo and not _is_readable(query.repo),
        hits=search.issues(viewer(), query, window(_HITS)),
        explain=partial(explanation, query),
        size=_HITS,
    )


def _is_readable(name: RepoName) -> bool:
    try:
        repos.get(viewer(), name)
    except NotFound:
        return False
    return True
