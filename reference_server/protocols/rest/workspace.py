"""Presence and read state."""

from flask import Response
from msgspec import Struct

from reference_server.domain.repos.repos import RepoRef
from reference_server.domain.workspace import ReadMark
from reference_server.protocols.caller import context
from reference_server.protocols.rest.replies import Json, reply
from reference_server.protocols.rest.requests import body
from reference_server.protocols.rest.routes import ext, signed_in
from reference_server.services.workspace import presence, read_state

_ISSUE = "/repos/<repo:ref>/issues/<int:number>"


class _Place(Struct):
    issue_id: int


class _Privacy(Struct):
    hide: bool


@ext.post("/presence/heartbeat")
def send_heartbeat() -> Response:
    presence.beat(context(), body(_Place, "Presence").issue_id)
    return reply({"status": "ok"})


@ext.get("/issues/<int:issue_id>/presence")
@signed_in
def list_presence(issue_id: int) -> Response:
    present = [
        {"user_id": it.user_id, "status": it.status, "last_heartbeat": it.at}
        for it in presence.at_issue(context(), issue_id)
    ]
    return reply({"presence": present})


@ext.get("/users/<int:user_id>/last-seen")
@signed_in
def get_last_seen(user_id: int) -> Response:
    it = presence.last_seen(context(), user_id)
    return reply(
        {"user_id": user_id, "last_seen_at": it and it.at, "last_seen_issue_id": it and it.issue_id}
    )


@ext.get("/user/presence/privacy")
@signed_in
def get_presence_privacy() -> Response:
    return reply({"hide_presence": presence.is_hidden(context())})


@ext.put("/user/presence/privacy")
def set_presence_privacy() -> Response:
    hide = body(_Privacy, "Presence").hide
    presence.set_hidden(context(), hide)
    return reply({"hide_presence": hide})


@ext.post(f"{_ISSUE}/read")
def mark_read(ref: RepoRef, number: int) -> Response:
    progress = body(read_state.Progress, "ReadState")
    return reply(_mark(read_state.mark(context(), ref, number, progress)))


@ext.get(f"{_ISSUE}/read-state")
@signed_in
def get_read_state(ref: RepoRef, number: int) -> Response:
    mark, _ = read_state.own(context(), ref, number)
    return reply(_mark(mark))


@ext.get(f"{_ISSUE}/unread-count")
@signed_in
def count_unread(ref: RepoRef, number: int) -> Response:
    mark, unread = read_state.own(context(), ref, number)
    return reply({"unread_count": unread, "issue_id": mark.issue_id, "user_id": mark.user.id})


@ext.get(f"{_ISSUE}/participants/read-state")
def list_read_states(ref: RepoRef, number: int) -> Response:
    return reply([_mark(it) for it in read_state.of_everyone(context(), ref, number)])


def _mark(it: ReadMark) -> Json:
    return {
        "issue_id": it.issue_id,
        "user_id": it.user.id,
        "user_login": it.user.login,
        "last_read_comment_id": it.comment_id,
        "updated_at": it.updated_at,
    }
