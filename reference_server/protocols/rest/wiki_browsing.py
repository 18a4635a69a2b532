"""Many wiki pages at once: the list, tree, catalog, batch and search."""

import time
from functools import partial

from flask import Response, request

from reference_server.domain.errors import Invalid
from reference_server.domain.inputs import MAX_INTEGER
from reference_server.domain.paging import Window
from reference_server.domain.repos.repos import Repo, RepoRef
from reference_server.domain.wiki.pages import Backlink, Page, PageFilter
from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.render import wiki as render
from reference_server.protocols.rest.replies import Json, listing, reply
from reference_server.protocols.rest.requests import body, choice, comma_list, window
from reference_server.protocols.rest.routes import ext
from reference_server.services.wiki import browsing, search

_WIKI = "/repos/<repo:ref>/wiki"
_CATALOG_PARTS = ("tree", "pages", "labels")
_DEFAULT_BODY_LIMIT = 20_000
_DEFAULT_HITS = 20
_MAX_HITS = 50


@ext.get(f"{_WIKI}/pages")
def list_wiki_pages(ref: RepoRef) -> Response:
    repo, pages = browsing.summaries(context(), ref, _page_filter(), window())
    return listing(pages, partial(render.summary, site(), repo))


@ext.get(f"{_WIKI}/tree")
def get_wiki_tree(ref: RepoRef) -> Response:
    repo, entries = browsing.tree(context(), ref, _path(), request.args.get("ref"))
    return reply([render.tree_entry(site(), repo, entry) for entry in entries])


@ext.get(f"{_WIKI}/catalog")
def get_wiki_catalog(ref: RepoRef) -> Response:
    include = comma_list("include") or _CATALOG_PARTS
    if not set(include).issubset(_CATALOG_PARTS):
        raise Invalid("Request", "include", f"must be among {', '.join(_CATALOG_PARTS)}")
    repo, tree, pages = browsing.catalog(context(), ref, _page_filter())
    bases = site()
    entries = (render.tree_entry(bases, repo, entry) for entry in tree)
    parts = {
        "tree": (entry | {"type": entry["kind"]} for entry in entries),
        "pages": (render.summary(bases, repo, page) for page in pages),
        "labels": sorted({label.name for page in pages for label in page.labels}),
    }
    return reply({**{part: list(parts[part]) for part in include}, "total_count": len(pages)})


@ext.post(f"{_WIKI}/pages/batch")
def get_wiki_batch(ref: RepoRef) -> Response:
    batch = body(browsing.Batch, "WikiPage")
    repo, pages, missing = browsing.fetch(context(), ref, batch)
    include = set[str](batch.include or ("body", "labels"))
    limit = batch.body_limit or _DEFAULT_BODY_LIMIT
    return reply(
        {
            "items": [_batch_item(repo, *page, include, limit) for page in pages],
            "missing": missing,
            "limits": {"max_slugs": browsing.MAX_BATCH, "body_limit": limit},
        }
    )


@ext.get(f"{_WIKI}/search")
def search_wiki(ref: RepoRef) -> Response:
    started = time.perf_counter()
    query = request.args.get("q", "")
    part = Window(_count("offset"), min(_count("limit") or _DEFAULT_HITS, _MAX_HITS))
    repo, hits = search.find(context(), ref, query, _page_filter(), part)
    return reply(
        {
            "results": [render.hit(site(), repo, *hit) for hit in hits],
            "query": query,
            "method": "substring",  # The wire format's word for any search without embeddings.
            "elapsed_ms": round((time.perf_counter() - started) * 1000),
        }
    )


def _batch_item(
    repo: Repo, page: Page, backlinks: list[Backlink], include: set[str], limit: int
) -> Json:
    item, text = render.summary(site(), repo, page), page.body or ""
    if "labels" not in include:
        del item["labels"]
    if "body" in include:
        item |= {"body": text[:limit], "body_truncated": len(text) > limit}
    if "backlinks" in include:
        item["backlinks"] = [render.backlink(site(), repo, each) for each in backlinks]
    if "backlink_count" in include:
        item["backlink_count"] = len(backlinks)
    return item


def _page_filter() -> PageFilter:
    return PageFilter(
        path=_path(),
        recursive=choice("recursive", ("true", "false", "1", "0"), "true") in ("true", "1"),
        labels=_label_names("label", "labels"),
        without_labels=_label_names("exclude_label", "exclude_labels"),
    )


def _path() -> str:
    return request.args.get("path", "").removesuffix("/")


def _label_names(*parameters: str) -> tuple[str, ...]:
    """Each parameter may repeat, and may hold several names between commas."""
    sent = ",".join(value for name in parameters for value in request.args.getlist(name))
    return tuple(filter(None, map(str.strip, sent.split(","))))


def _count(name: str) -> int:
    try:
        return min(max(int(request.args.get(name) or 0), 0), MAX_INTEGER)
    except ValueError:
        raise Invalid("Request", name, "must be an integer") from None
