"""A search index that learns of each write a moment late, as a valid backend's may."""

import re
import time
from urllib.parse import unquote

from tests.doubles.aftermath import amending, upto
from tests.doubles.calls import succeeded
from tests.doubles.tampering import ISSUES, PAGE, WIKI, on

SECONDS = 0.2
_HASH = re.compile("[0-9a-f]{64}")


def _noting_writes(call):
    response = call.forward()
    if succeeded(response):
        name = call.path.split("/")[6 if "/wiki/" in call.path else 5 :][:1]
        written = unquote(name[0]) if name else response.json["number"]
        call.state["written", upto(call, 3), str(written)] = time.monotonic()
    return response


def _as_last_indexed(call, hits, identify):
    """What was just written is missing or, if this search has found it before, is as it was."""

    def fresh(hit):
        return time.monotonic() - call.state.get(("written", *identify(hit)), 0) < SECONDS

    search = ("found", call.path, call.query, call.headers.get("authorization"))
    stale = [hit for hit in call.state.get(search, ()) if fresh(hit)]
    indexed = [hit for hit in hits if not fresh(hit)] + stale
    if indexed != hits:
        call.felt("lagging search")
    call.state[search] = indexed
    return indexed


@amending
def _issues(call, reply):
    def identify(issue):
        repo, _, number = issue["url"].rpartition("/repos/")[2].rsplit("/", 2)
        return f"/repos/{repo}", number

    items = _as_last_indexed(call, reply["items"], identify)
    total = reply["total_count"] + len(items) - len(reply["items"])
    return reply | {"items": items, "total_count": total}


@amending
def _pages(call, reply):
    results = _as_last_indexed(call, reply["results"], lambda page: (upto(call, 3), page["slug"]))
    return reply | {"results": results}


lagging_search = [
    on("POST|PUT|PATCH|DELETE", f"{ISSUES}(/.+)?|{PAGE}(/.+)?", _noting_writes),
    on("GET", "/search/issues", _issues, lambda call: not _HASH.search(call.params.get("q", ""))),
    on("GET", f"{WIKI}/search", _pages),
]
