"""A wiki's pages: their text, history, backlinks and labels, and moving, listing and search."""

import re
import time

from flask import Response, request
from msgspec.structs import replace

from reference_server.domain.errors import Invalid, Malformed
from reference_server.domain.inputs import MAX_INTEGER
from reference_server.domain.paging import Window
from reference_server.domain.repos import Repo, RepoRef
from reference_server.domain.wiki.pages import Backlink, MoveConflict, Page, PageFilter, StalePage
from reference_server.protocols.caller import site
from reference_server.protocols.rest.errors import error_reply
from reference_server.protocols.rest.issues import sent_names
from reference_server.protocols.rest.render import wiki as render
from reference_server.protocols.rest.replies import Json
from reference_server.protocols.rest.requests import body, choice, comma_list, parameter
from reference_server.protocols.rest.routes import REPO, Routes, authenticate, ext
from reference_server.services.context import Context
from reference_server.services.issues.issues import plain_names
from reference_server.services.wiki import browsing, labels, moves, pages, search

_CATALOG_PARTS = ("tree", "pages", "labels")
_DEFAULT_BODY_LIMIT = 20_000
_DEFAULT_HITS = 20
_MAX_HITS = 50
_ONE_SHA = re.compile(r'("?)(\w+)\1')


def _admit_write() -> None:
    authenticate()
    if parameter("ref"):
        raise Malformed("ref is only for reading: a write always goes on top of master")


def _guarded(shape: type[pages.GuardedChange]) -> pages.GuardedChange:
    """The body, with the sha in `If-Match`."""
    change, header = body(shape, "WikiPage"), request.headers.get("If-Match")
    if header is None:
        return change
    match = _ONE_SHA.fullmatch(header.strip())
    if not match:
        raise Invalid("WikiPage", "If-Match", "must be the page's sha, bare or in quotes")
    if change.sha and change.sha.lower() != match[2].lower():
        raise Invalid("WikiPage", "If-Match", "differs from sha")
    return replace(change, sha=match[2])


def _sent_labels() -> list[str]:
    return plain_names(sent_names())


def _page_filter() -> PageFilter:
    return PageFilter(
        path=_path(),
        recursive=choice("recursive", ("true", "false", "1", "0"), "true") in ("true", "1"),
        labels=_label_names("label", "labels"),
        without_labels=_label_names("exclude_label", "exclude_labels"),
    )


_reads = Routes(ext, f"{REPO}/wiki/pages/<slug>")
_reads.add("GET", pages.get, render.page, commit=lambda: parameter("ref"))
_reads.add("GET /history", pages.history, render.revision)
_reads.add("GET /backlinks", pages.backlinks, render.backlinks)
_reads.add("GET /labels", pages.get, render.labels, commit=lambda: None)

_writes = Routes(ext, _reads.base, "WikiPage", _admit_write)
_writes.add("PUT", pages.put, render.page, edit=lambda: _guarded(pages.Edit))
_writes.add("DELETE", pages.delete, change=lambda: _guarded(pages.GuardedChange))
_writes.add("POST /move", moves.move_page, render.moved_page)
_writes.add("POST /labels", labels.add, render.labels, names=_sent_labels)
_writes.add("PUT /labels", labels.replace, render.labels, names=_sent_labels)
_writes.add("DELETE /labels", labels.replace, names=list)
_writes.add("DELETE /labels/<path:name>", labels.remove, render.labels)

_prefixes = Routes(ext, f"{REPO}/wiki", "WikiPage", _admit_write)
_prefixes.add("POST /move", moves.move_prefix, render.moved_pages)

_wiki = Routes(ext, f"{REPO}/wiki", "WikiPage")
_wiki.add("GET /pages", browsing.summaries, render.summary, wanted=_page_filter)


@ext.errorhandler(StalePage)
def _stale(error: StalePage) -> Response:
    current = error.current and render.page(site(), error.repo, error.current)
    return error_reply(409, error.message, current_page=current)


@ext.errorhandler(MoveConflict)
def _move_conflict(error: MoveConflict) -> Response:
    conflicts = [render.blocked_move(each) for each in error.blocked]
    return error_reply(409, error.message, code=conflicts[0]["code"], conflicts=conflicts)


@_wiki.view("GET /tree")
def get_wiki_tree(ctx: Context, ref: RepoRef) -> list[Json]:
    repo, entries = browsing.tree(ctx, ref, _path(), parameter("ref"))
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
    query = parameter("q")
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


def _path() -> str:
    return parameter("path").removesuffix("/")


def _label_names(*parameters: str) -> tuple[str, ...]:
    """Each parameter may repeat, and may hold several names between commas."""
    sent = ",".join(value for name in parameters for value in request.args.getlist(name))
    return tuple(filter(None, map(str.strip, sent.split(","))))


def _count(name: str) -> int:
    try:
        return min(max(int(parameter(name) or 0), 0), MAX_INTEGER)
    except ValueError:
        raise Invalid("Request", name, "must be an integer") from None
