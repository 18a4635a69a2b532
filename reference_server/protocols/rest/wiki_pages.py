"""One wiki page: its text, history, backlinks and labels, and moving it."""

import re

from flask import Response, request
from msgspec.structs import replace

from reference_server.domain.errors import Invalid, Malformed
from reference_server.domain.wiki.pages import MoveConflict, StalePage
from reference_server.protocols.caller import site
from reference_server.protocols.rest.errors import error_reply
from reference_server.protocols.rest.issues import sent_names
from reference_server.protocols.rest.render import wiki as render
from reference_server.protocols.rest.requests import body, parameter
from reference_server.protocols.rest.routes import REPO, Routes, authenticate, ext
from reference_server.services.issues.issues import plain_names
from reference_server.services.wiki import labels, moves, pages

_ONE_SHA = re.compile(r'("?)(\w+)\1')


def _admit_write() -> None:
    authenticate()
    if request.args.get("ref"):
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


def _label_names() -> list[str]:
    return plain_names(sent_names())


_reads = Routes(ext, f"{REPO}/wiki/pages/<slug>")
_reads.add("GET", pages.get, render.page, commit=parameter("ref"))
_reads.add("GET /history", pages.history, render.revision)
_reads.add("GET /backlinks", pages.backlinks, render.backlinks)
_reads.add("GET /labels", pages.get, render.labels, commit=lambda: None)

_writes = Routes(ext, _reads.base, "WikiPage", _admit_write)
_writes.add("PUT", pages.put, render.page, edit=lambda: _guarded(pages.Edit))
_writes.add("DELETE", pages.delete, change=lambda: _guarded(pages.GuardedChange))
_writes.add("POST /move", moves.move_page, render.moved_page)
_writes.add("POST /labels", labels.add, render.labels, names=_label_names)
_writes.add("PUT /labels", labels.replace, render.labels, names=_label_names)
_writes.add("DELETE /labels", labels.replace, names=list)
_writes.add("DELETE /labels/<path:name>", labels.remove, render.labels)

_wiki = Routes(ext, f"{REPO}/wiki", "WikiPage", _admit_write)
_wiki.add("POST /move", moves.move_prefix, render.moved_pages)


@ext.errorhandler(StalePage)
def _stale(error: StalePage) -> Response:
    current = error.current and render.page(site(), error.repo, error.current)
    return error_reply(409, error.message, current_page=current)


@ext.errorhandler(MoveConflict)
def _move_conflict(error: MoveConflict) -> Response:
    conflicts = [render.blocked_move(each) for each in error.blocked]
    return error_reply(409, error.message, code=conflicts[0]["code"], conflicts=conflicts)
