"""Listens to server-sent events as one actor: bounded in time and size, and recorded."""

import json
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Thread

import httpcore
import httpx

from conformance.client.doc import Doc, as_doc
from conformance.client.http import Http
from conformance.client.redaction import one_line
from conformance.client.reply import Reply
from conformance.client.transcript import Exchange
from conformance.client.transport import BROKEN, Response, TooLarge, decoded
from conformance.errors import Violation

MAX_STREAM_BYTES = 2**20
MEDIA_TYPE = "text/event-stream"
_DELIVERY_SECONDS = 2  # An event takes time to arrive even from a backend that never lags.


@dataclass(frozen=True)
class Event:
    name: str
    data: str

    def doc(self) -> Doc:
        try:
            return as_doc(json.loads(self.data, object_hook=Doc))
        except (ValueError, RecursionError):
            raise Violation("an event whose data is JSON", one_line(self.data)) from None


class Stream:
    """`reply` is how the request was answered. Only a refusal has content."""

    def __init__(self, http: Http, path: str, reply: Reply) -> None:
        self.reply = reply
        self._http, self._path = http, path
        self._arrived: SimpleQueue[Event | None] = SimpleQueue()  # None marks the end.

    def events(self, seconds: float) -> Iterator[Event]:
        """What arrives until the stream ends, or `seconds` have passed."""
        deadline = time.monotonic() + seconds
        with suppress(Empty):
            while event := self._arrived.get(timeout=max(0, deadline - time.monotonic())):
                received = f"{event.name} {event.data}"
                self._http.transcript.record(
                    Exchange(self._http.actor, "event", self._path, received=received)
                )
                yield event
            self._arrived.put(None)

    def until(self, description: str, wanted: Callable[[Event], object]) -> list[Event]:
        """The next events, up to and including the first that is `wanted`."""
        self.reply.expect_ok()
        patience = max(self._http.connection.target.patience.lag, _DELIVERY_SECONDS)
        seen: list[Event] = []
        for event in self.events(patience):
            seen.append(event)
            if wanted(event):
                return seen
        raise Violation(f"{description} within {patience:g} s", f"{len(seen)} other events")

    def receive(self, response: httpcore.Response) -> None:
        """Runs beside the check, until either side hangs up."""
        try:
            with suppress(*BROKEN, TooLarge):
                for event in _parse(_lines(_bounded(response))):
                    self._arrived.put(event)
        finally:
            self._arrived.put(None)


@contextmanager
def listening(http: Http, path: str) -> Iterator[Stream]:
    """`path` is below the API, and no redirect is followed, so the token goes nowhere else."""
    opened = _open(http, path)
    if isinstance(opened, Response):
        yield _recorded(http, path, opened)
        return
    with closing(opened) as response:
        stream = _recorded(http, path, Response(opened.status, httpx.Headers(opened.headers), b""))
        line: socket.socket = response.extensions["network_stream"].get_extra_info("socket")
        reader = Thread(target=stream.receive, args=(response,), daemon=True)
        reader.start()
        try:
            yield stream
        finally:
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)  # Closing alone would not wake the reader.
            reader.join()


def _open(http: Http, path: str) -> httpcore.Response | Response:
    # The socket is shut down afterwards, so the pool must not lend it to another request.
    headers = {"accept": MEDIA_TYPE, "connection": "close"}
    if http.token is not None:
        headers["authorization"] = f"token {http.token}"
    url = f"{http.connection.target.api_url}/{path.removeprefix('/')}"
    return http.connection.listen(httpx.URL(url), headers)


def _recorded(http: Http, path: str, response: Response) -> Stream:
    status, headers, content = response
    received = content.decode(errors="replace")
    exchange = Exchange(http.actor, "GET", path, status, "", received, signed=bool(http.token))
    return Stream(http, path, Reply(status, headers, content, {}, http.transcript.record(exchange)))


def _bounded(response: httpcore.Response) -> Iterator[bytes]:
    size = 0
    for chunk in decoded(response, httpx.Headers(response.headers)):
        size += len(chunk)
        if size > MAX_STREAM_BYTES:
            return
        yield chunk


def _lines(chunks: Iterable[bytes]) -> Iterator[str]:
    rest = b""
    for chunk in chunks:
        *whole, rest = (rest + chunk).split(b"\n")
        yield from (line.decode("utf-8-sig", "replace").removesuffix("\r") for line in whole)


def _parse(lines: Iterable[str]) -> Iterator[Event]:
    fields: dict[str, list[str]] = {}
    for line in lines:
        if line:
            name, _, value = line.partition(":")
            fields.setdefault(name, []).append(value.removeprefix(" "))
            continue
        if "data" in fields:
            yield Event(fields.get("event", ["message"])[-1], "\n".join(fields["data"]))
        fields = {}
