"""Presence and read state."""

from msgspec import Struct

from reference_server.domain.workspace import Heartbeat, ReadMark
from reference_server.protocols.caller import Site, context
from reference_server.protocols.rest.issues import ISSUE
from reference_server.protocols.rest.replies import Json
from reference_server.protocols.rest.routes import Routes, ext
from reference_server.services.context import Context
from reference_server.services.workspace import presence, read_state


class _Place(Struct):
    issue_id: int


class _Privacy(Struct):
    hide: bool


def _present(_: Site, heartbeats: list[Heartbeat]) -> Json:
    present = [
        {"user_id": it.user_id, "status": it.status, "last_heartbeat": it.at} for it in heartbeats
    ]
    return {"presence": present}


def _privacy(_: Site, is_hidden: bool) -> Json:
    return {"hide_presence": is_hidden}


def _mark(_: Site, it: ReadMark) -> Json:
    return {
        "issue_id": it.issue_id,
        "user_id": it.user.id,
        "user_login": it.user.login,
        "last_read_comment_id": it.comment_id,
        "updated_at": it.updated_at,
    }


def _marks(site: Site, marks: list[ReadMark]) -> list[Json]:
    return [_mark(site, it) for it in marks]


def _unread(_: Site, mark: ReadMark, count: int) -> Json:
    return {"unread_count": count, "issue_id": mark.issue_id, "user_id": mark.user.id}


_presence = Routes(ext, "", "Presence", admit=lambda: context().user)
_presence.add("GET /issues/<int:issue_id>/presence", presence.at_issue, _present)
_presence.add("GET /user/presence/privacy", presence.is_hidden, _privacy)

_reading = Routes(ext, ISSUE, "ReadState")
_reading.add("POST /read", read_state.mark, _mark)
_reading.add("GET /read-state", read_state.own, lambda site, mark, _: _mark(site, mark))
_reading.add("GET /unread-count", read_state.own, _unread)
_reading.add("GET /participants/read-state", read_state.of_everyone, _marks)


@_presence.view("POST /presence/heartbeat")
def send_heartbeat(ctx: Context, place: _Place) -> Json:
    presence.beat(ctx, place.issue_id)
    return {"status": "ok"}


@_presence.view("GET /users/<int:user_id>/last-seen")
def get_last_seen(ctx: Context, user_id: int) -> Json:
    it = presence.last_seen(ctx, user_id)
    at, issue_id = (it.at, it.issue_id) if it else (None, None)
    return {"user_id": user_id, "last_seen_at": at, "last_seen_issue_id": issue_id}


@_presence.view("PUT /user/presence/privacy")
def set_presence_privacy(ctx: Context, site: Site, sent: _Privacy) -> Json:
    presence.set_hidden(ctx, sent.hide)
    return _privacy(site, sent.hide)
