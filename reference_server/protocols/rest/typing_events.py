"""Typing signals, and the stream of server-sent events that carries them."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count

import msgspec
from flask import Response

from reference_server.domain.accounts import Account
from reference_server.domain.errors import Refusal
from reference_server.domain.workspace import MAX_STREAMS, MAX_STREAMS_PER_USER, Signal
from reference_server.protocols.caller import presented_token
from reference_server.protocols.rest.errors import error_reply
from reference_server.protocols.rest.replies import Json, raw
from reference_server.protocols.rest.requests import body
from reference_server.protocols.rest.routes import Routes, ext
from reference_server.services.context import Context
from reference_server.services.workspace import presence

_POLL_SECONDS = 0.1
# Only a failed write shows that a listener has left, and until then it holds a seat.
_POLLS_PER_KEEP_ALIVE = 5


class _Typing(msgspec.Struct):
    typing: bool = True


class _Seats:
    """The users with a stream open in this process, once for each stream."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._taken: list[int] = []

    def take(self, user: Account) -> bool:
        with self._lock:
            own = self._taken.count(user.id)
            if free := len(self._taken) < MAX_STREAMS and own < MAX_STREAMS_PER_USER:
                self._taken.append(user.id)
            return free

    def leave(self, user: Account) -> None:
        with self._lock:
            self._taken.remove(user.id)


_seats = _Seats()


_typing = Routes(ext, "/issues/<int:issue_id>/typing")
_typing.add("POST", presence.signal_typing, typing=lambda: body(_Typing, "Typing").typing)


@_typing.view("GET")
def stream_typing(ctx: Context, user: Account, issue_id: int) -> Response:
    watch = presence.TypingWatch(ctx.store, presented_token() or "", issue_id)
    if not _seats.take(user):
        limits = f"{MAX_STREAMS_PER_USER} for a user and {MAX_STREAMS} in all"
        refusal = error_reply(429, f"Too many open streams: a worker holds {limits}")
        refusal.headers["Retry-After"] = "1"
        return refusal
    stream = raw(_events(watch, issue_id), "text/event-stream")
    stream.headers.update({"Cache-Control": "no-store", "X-Accel-Buffering": "no"})
    stream.call_on_close(lambda: _seats.leave(user))
    return stream


def _events(watch: presence.TypingWatch, issue_id: int) -> Iterator[bytes]:
    users = [_typist(user) for user in watch.typists.users]
    yield _event("typing_snapshot", {"issue_id": issue_id, "users": users, "typing": False})
    with suppress(Refusal):  # The token, the grant or the issue is gone, so the stream ends.
        for polls in count(1):
            time.sleep(_POLL_SECONDS)
            for signal in watch.news():
                yield _event("typing", {"issue_id": issue_id, **_signal(signal)})
            if polls % _POLLS_PER_KEEP_ALIVE == 0:
                watch.check_access()
                yield b": keep-alive\n\n"


def _event(name: str, data: Json) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (name.encode(), msgspec.json.encode(data))


def _signal(it: Signal) -> Json:
    expiry = {"expires_at": datetime.fromtimestamp(it.until, UTC)} if it.until else {}
    return {"user": _typist(it.user), "typing": bool(it.until), **expiry}


def _typist(user: Account) -> Json:
    return {"id": user.id, "login": user.login, **({"name": user.name} if user.name else {})}
