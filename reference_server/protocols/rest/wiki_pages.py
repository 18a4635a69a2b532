"""One wiki page: its text, history, backlinks and labels, and moving it."""

import re
from typing import TypeVar

from flask import Response, request
from msgspec.structs import replace

from reference_server.domain.errors import Invalid, Malformed
from reference_server.domain.repos.repos import Repo, RepoRef
from reference_server.domain.wiki.pages import (
    MoveConflict,
    NothingToMove,
    Page,
    StalePage,
    UnmatchedPages,
)
from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.errors import error_reply
from reference_server.protocols.rest.labels import sent_names
from reference_server.protocols.rest.render import wiki as render
from reference_server.protocols.rest.replies import Json, listing, no_content, reply
from reference_server.protocols.rest.requests import body, window
from reference_server.protocols.rest.routes import ext
from reference_server.services.issues.issues import plain_names
from reference_server.services.wiki import labels, moves, pages

Guarded = TypeVar("Guarded", bound=pages.GuardedChange)

_PAGE = "/repos/<repo:ref>/wiki/pages/<slug>"
_ONE_SHA = re.compile(r'("?)(\w+)\1')


@ext.get(_PAGE)
def get_wiki_page(ref: RepoRef, slug: str) -> Response:
    return reply(render.page(site(), *pages.get(context(), ref, slug, request.args.get("ref"))))


@ext.put(_PAGE)
def put_wiki_page(ref: RepoRef, slug: str) -> Response:
    _refuse_ref()
    edit = _with_if_match(body(pages.Edit, "WikiPage"))
    return reply(render.page(site(), *pages.put(context(), ref, slug, edit)))


@ext.delete(_PAGE)
def delete_wiki_page(ref: RepoRef, slug: str) -> Response:
    _refuse_ref()
    pages.delete(context(), ref, slug, _with_if_match(body(pages.GuardedChange, "WikiPage")))
    return no_content()


@ext.get(f"{_PAGE}/history")
def list_wiki_revisions(ref: RepoRef, slug: str) -> Response:
    revisions = pages.history(context(), ref, slug, window())
    return listing(revisions, lambda described: render.revision(site(), *described))


@ext.get(f"{_PAGE}/backlinks")
def list_wiki_backlinks(ref: RepoRef, slug: str) -> Response:
    repo, backlinks = pages.backlinks(context(), ref, slug)
    return reply([render.backlink(site(), repo, each) for each in backlinks])


@ext.post(f"{_PAGE}/move")
def move_wiki_page(ref: RepoRef, slug: str) -> Response:
    _refuse_ref()
    done = moves.move_page(context(), ref, slug, body(moves.PageMove, "WikiPage"))
    return _moved(done, render.page(site(), done.repo, done.pages[slug]))


@ext.post("/repos/<repo:ref>/wiki/move")
def move_wiki_prefix(ref: RepoRef) -> Response:
    _refuse_ref()
    done = moves.move_prefix(context(), ref, body(moves.PrefixMove, "WikiPage"))
    moved = [{"from": old, "to": page.slug, "sha": page.sha} for old, page in done.pages.items()]
    return _moved(done, moved)


@ext.get(f"{_PAGE}/labels")
def list_wiki_labels(ref: RepoRef, slug: str) -> Response:
    return _labels_of(*pages.get(context(), ref, slug, None))


@ext.post(f"{_PAGE}/labels")
def add_wiki_labels(ref: RepoRef, slug: str) -> Response:
    _refuse_ref()
    return _labels_of(*labels.add(context(), ref, slug, plain_names(sent_names())))


@ext.put(f"{_PAGE}/labels")
def replace_wiki_labels(ref: RepoRef, slug: str) -> Response:
    _refuse_ref()
    return _labels_of(*labels.replace(context(), ref, slug, plain_names(sent_names())))


@ext.delete(f"{_PAGE}/labels")
def clear_wiki_labels(ref: RepoRef, slug: str) -> Response:
    _refuse_ref()
    labels.replace(context(), ref, slug, [])
    return no_content()


@ext.delete(f"{_PAGE}/labels/<path:name>")
def remove_wiki_label(ref: RepoRef, slug: str, name: str) -> Response:
    _refuse_ref()
    return _labels_of(*labels.remove(context(), ref, slug, name))


@ext.errorhandler(StalePage)
def _stale(error: StalePage) -> Response:
    current = error.current and render.page(site(), error.repo, error.current)
    return error_reply(409, error.message, current_page=current)


@ext.errorhandler(NothingToMove)
def _nothing_to_move(error: NothingToMove) -> Response:
    return error_reply(404, error.message, code="SOURCE_NOT_FOUND")


@ext.errorhandler(UnmatchedPages)
def _unmatched(error: UnmatchedPages) -> Response:
    return error_reply(422, error.message, code="IF_MATCH_INCOMPLETE", missing_slugs=error.slugs)


@ext.errorhandler(MoveConflict)
def _move_conflict(error: MoveConflict) -> Response:
    conflicts = [render.blocked_move(each) for each in error.blocked]
    return error_reply(409, error.message, code=conflicts[0]["code"], conflicts=conflicts)


def _refuse_ref() -> None:
    if request.args.get("ref"):
        raise Malformed("ref is only for reading: a write always goes on top of master")


def _with_if_match(change: Guarded) -> Guarded:
    header = request.headers.get("If-Match")
    if header is None:
        return change
    match = _ONE_SHA.fullmatch(header.strip())
    if not match:
        raise Invalid("WikiPage", "If-Match", "must be the page's sha, bare or in quotes")
    if change.sha and change.sha.lower() != match[2].lower():
        raise Invalid("WikiPage", "If-Match", "differs from sha")
    return replace(change, sha=match[2])


def _moved(done: moves.Moved, moved: Json | list[Json]) -> Response:
    rewrites = [render.summary(site(), done.repo, page) for page in done.rewritten]
    return reply({"moved": moved, "rewrites": rewrites, "skipped": [], "commit": done.commit})


def _labels_of(repo: Repo, page: Page) -> Response:
    return reply(render.labels(site(), repo, page))
