"""Listens to server-sent events as one actor: bounded in time and size, and recorded."""

import json
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Thread

import httpx

from conformance.client.connection import requested_pause
from conformance.client.doc import Doc, as_doc
from conformance.client.http import Http
from conformance.client.redaction import one_line
from conformance.client.reply import Reply
from conformance.client.transcript import Exchange
from conformance.errors import TargetDown, Unjudged, Violation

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

    def receive(self, response: httpx.Response) -> None:
        """Runs beside the check, until either side hangs up."""
        try:
            with suppress(httpx.RequestError):
                for event in _parse(_lines(_bounded(response))):
                    self._arrived.put(event)
        finally:
            self._arrived.put(None)


@contextmanager
def listening(http: Http, path: str) -> Iterator[Stream]:
    """`path` is below the API, and no redirect is followed, so the token goes nowhere else."""
    with closing(_open(http, path)) as response:
        content = b""
        if not response.is_success:
            with suppress(httpx.RequestError):
                content = next(_bounded(response), b"")
        status, received = response.status_code, content.decode(errors="replace")
        exchange = Exchange(http.actor, "GET", path, status, "", received, signed=bool(http.token))
        reply = Reply(status, response.headers, content, {}, http.transcript.record(exchange))
        stream = Stream(http, path, reply)
        if not reply.ok:
            yield stream
            return
        line: socket.socket = response.extensions["network_stream"].get_extra_info("socket")
        reader = Thread(target=stream.receive, args=(response,), daemon=True)
        reader.start()
        try:
            yield stream
        finally:
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)  # Closing alone would not wake the reader.
            reader.join()


def _open(http: Http, path: str) -> httpx.Response:
    connection, target = http.connection, http.connection.target
    # The socket is shut down afterwards, so the pool must not lend it to another request.
    headers = {"Accept": MEDIA_TYPE, "Connection": "close"}
    if http.token is not None:
        headers["Authorization"] = f"token {http.token}"
    url = f"{target.api_url}/{path.removeprefix('/')}"
    request = connection.client.build_request("GET", url, headers=headers)
    allowance = target.patience.rate_limit
    while True:
        try:
            response = connection.client.send(request, stream=True)
        except httpx.RequestError as error:
            if reason := connection.why_unreachable():
                raise TargetDown(f"the target stopped answering: {reason}") from error
            raise Unjudged(f"no reply to a request for events: {one_line(repr(error))}") from error
        pause = requested_pause(response)
        if pause is None:
            return response
        response.close()
        allowance -= pause
        if allowance < 0:
            raise Unjudged(f"a request for events is rate limited for {pause:.0f} s more")
        time.sleep(pause)


def _bounded(response: httpx.Response) -> Iterator[bytes]:
    size = 0
    for chunk in response.iter_bytes():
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
