"""Many wiki pages at once: the list, tree, catalog, batch and search."""

import time

from flask import request

from reference_server.domain.errors import Invalid
from reference_server.domain.inputs import MAX_INTEGER
from reference_server.domain.paging import Window
from reference_server.domain.repos import Repo, RepoRef
from reference_server.domain.wiki.pages import Backlink, Page, PageFilter
from reference_server.protocols.caller import site
from reference_server.protocols.rest.render import wiki as render
from reference_server.protocols.rest.replies import Json
from reference_server.protocols.rest.requests import choice, comma_list
from reference_server.protocols.rest.routes import REPO, Routes, ext
from reference_server.services.context import Context
from reference_server.services.wiki import browsing, search

_CATALOG_PARTS = ("tree", "pages", "labels")
_DEFAULT_BODY_LIMIT = 20_000
_DEFAULT_HITS = 20
_MAX_HITS = 50

_wiki = Routes(ext, f"{REPO}/wiki", "WikiPage")
_wiki.add("GET /pages", browsing.summaries, render.summary, wanted=lambda: _page_filter())


@_wiki.view("GET /tree")
def get_wiki_tree(ctx: Context, ref: RepoRef) -> list[Json]:
    repo, entries = browsing.tree(ctx, ref, _path(), request.args.get("ref"))
    return [render.tree_entry(site(), repo, entry) for entry in entries]


@_wiki.view("GET /catalog")
def get_wiki_catalog(ctx: Context, ref: RepoRef) -> Json:
    include = comma_list("include") or _CATALOG_PARTS
    if not set(include).issubset(_CATALOG_PARTS):
        raise Invalid("Request", "include", f"must be among {', '.join(_CATALOG_PARTS)}")
    repo, tree, pages = browsing.catalog(ctx, ref, _page_filter())
    bases = site()
    entries = (render.tree_entry(bases, repo, entry) for entry in tree)
    parts = {
        "tree": (entry | {"type": entry["kind"]} for entry in entries),
        "pages": (render.summary(bases, repo, page) for page in pages),
        "labels": sorted({label.name for page in pages for label in page.labels}),
    }
    return {**{part: list(parts[part]) for part in include}, "total_count": len(pages)}


@_wiki.view("POST /pages/batch")
def get_wiki_batch(ctx: Context, ref: RepoRef, batch: browsing.Batch) -> Json:
    repo, pages = browsing.fetch(ctx, ref, batch)
    found = {page.slug for page in pages}
    include = set[str](batch.include or ("body", "labels"))
    limit = batch.body_limit or _DEFAULT_BODY_LIMIT
    return {
        "items": [_batch_item(repo, *page, include, limit) for page in pages.items()],
        "missing": [slug for slug in dict.fromkeys(batch.slugs) if slug not in found],
        "limits": {"max_slugs": browsing.MAX_BATCH, "body_limit": limit},
    }


@_wiki.view("GET /search")
def search_wiki(ctx: Context, ref: RepoRef) -> Json:
    started = time.perf_counter()
    query = request.args.get("q", "")
    part = Window(_count("offset"), min(_count("limit") or _DEFAULT_HITS, _MAX_HITS))
    repo, hits = search.find(ctx, ref, query, _page_filter(), part)
    return {
        "results": [render.hit(site(), repo, *hit) for hit in hits],
        "query": query,
        "method": "substring",  # The wire format's word for any search without embeddings.
        "elapsed_ms": round((time.perf_counter() - started) * 1000),
    }


def _batch_item(
    repo: Repo, page: Page, backlinks: list[Backlink], include: set[str], limit: int
) -> Json:
    item, text = render.summary(site(), repo, page), page.body or ""
    if "labels" not in include:
        del item["labels"]
    if "body" in include:
        item |= {"body": text[:limit], "body_truncated": len(text) > limit}
    if "backlinks" in include:
        item["backlinks"] = render.backlinks(site(), repo, backlinks)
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
