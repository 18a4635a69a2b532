"""How a search was read, why each hit ranks where it does, and why a memory is not among them."""

import re
from contextlib import suppress
from functools import partial

from flask import Response, request

from reference_server.domain.errors import NotFound
from reference_server.domain.issues.issues import Issue
from reference_server.domain.repos import RepoName
from reference_server.domain.search.query import SearchQuery
from reference_server.protocols.rest import requests
from reference_server.protocols.rest.render.search import explanation
from reference_server.protocols.rest.search import issue_query
from reference_server.protocols.web.replies import page
from reference_server.protocols.web.routes import web
from reference_server.protocols.web.session import viewer
from reference_server.services.inspector import recall
from reference_server.services.issues import issues
from reference_server.services.search import search

# `12`, `#12`, `OWNER/NAME#12`, or the address of its page or of it in the API.
_MEMORY = re.compile(
    r"(?:(?:\S*/)?(?P<owner>[\w-]+)/(?P<name>[\w.-]+)(?:#|/issues/|/pull/)|#?)"
    r"(?P<number>[0-9]{1,18})/?(?:[?#]\S*)?"
)
_MAX_REFERENCE = 500


@web.get("/-/search")
def find() -> Response:
    """It takes the API's parameters. `scope` holds the qualifiers that a search box adds."""
    text = " ".join(request.args.get(name, "") for name in ("q", "scope")).strip()
    if not text:
        return page("search.html", title="Search", text="")
    query, window = issue_query(viewer(), text), requests.window()
    return page(
        "search.html",
        title="Search",
        text=text,
        query=query,
        is_hidden=query.repo and not _is_readable(query.repo),
        hits=search.issues(viewer(), query, window),
        explain=partial(explanation, query),
        window=window,
        **_about_the_memory(query),
    )


def _about_the_memory(query: SearchQuery) -> dict[str, object]:
    if not (typed := request.args.get("memory", "").strip()):
        return {}
    named = _MEMORY.fullmatch(typed) if len(typed) <= _MAX_REFERENCE else None
    repo = RepoName(named["owner"], named["name"]) if named and named["owner"] else query.repo
    if not (named and repo):
        return {"memory": None, "is_misspelt": True}
    memory: Issue | None = None
    with suppress(NotFound):
        memory = issues.get(viewer(), repo, int(named["number"]))
    return {
        "memory": memory,
        "is_misspelt": False,
        "found": memory and recall.diagnose(viewer(), query, memory),
        "max_rank": recall.MAX_RANK,
        "is_semantic": viewer().store.embedder is not None,
    }


def _is_readable(name: RepoName) -> bool:
    try:
        viewer().repo(name)
    except NotFound:
        return False
    return True
