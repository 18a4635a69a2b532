"""Sends requests as a good guest: to configured origins only, within bounds, obeying limits."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import httpcore
import httpx

from conformance.client.quotas import Quotas, SharedNotes, token_in
from conformance.client.redaction import one_line
from conformance.client.routes import route_of
from conformance.client.silences import Silences
from conformance.client.target import Target
from conformance.client.transport import BROKEN, Response, TooLarge, Transport, read
from conformance.errors import Dropped, TargetDown, Unjudged, Violation

_AWAY = (502, 503, 504)


class Connection:
    """The line to one target, shared by all the actors of a process.

    The names of `headers` are in lower case.
    """

    def __init__(self, target: Target, notes: SharedNotes | None = None) -> None:
        self.target = target
        self.quotas = Quotas(target, notes)
        self.silences = Silences()
        self._transport = Transport(target)

    def close(self) -> None:
        self._transport.close()

    def send(
        self, method: str, url: httpx.URL, headers: Mapping[str, str], body: bytes | None
    ) -> Response:
        """The reply, after waiting out any rate limit."""
        turn = self.quotas.turn(token_in(headers.get("authorization")), str(url))
        while True:
            with self._asking(method, url, headers):
                response = read(self._transport.open(method, url, headers, body))
            if not turn.waits_out(response):
                break
        if response.status_code in _AWAY:
            self.stop_if_down()
        return response

    def listen(self, url: httpx.URL, headers: Mapping[str, str]) -> httpcore.Response | Response:
        """A stream that the caller reads and closes, or else the whole refusal."""
        turn = self.quotas.turn(token_in(headers.get("authorization")), str(url))
        while True:
            with self._asking("GET", url, headers):
                opened = self._transport.open("GET", url, headers)
                if 200 <= opened.status < 300:
                    return opened
                refusal = read(opened)
            if not turn.waits_out(refusal):
                return refusal

    def why_unreachable(self) -> str | None:
        self.quotas.count(None)
        try:
            root = read(self._transport.open("GET", httpx.URL(f"{self.target.api_url}/"), {}))
        except (*BROKEN, httpcore.TimeoutException, TooLarge) as error:
            return _describe(error)
        # What a proxy answers for a backend that is starting or gone.
        return f"it answers {root.status_code}" if root.status_code in _AWAY else None

    def stop_if_down(self) -> None:
        if reason := self.why_unreachable():
            raise TargetDown(f"the target stopped answering: {reason}")

    @contextmanager
    def _asking(self, method: str, url: httpx.URL, headers: Mapping[str, str]) -> Iterator[None]:
        def route() -> str:
            return route_of(self.target, method, str(url)) or f"{method} {one_line(url.path)}"

        if not self.target.owns(url):
            raise Violation(f"a URL on {self.target.api_url}", one_line(str(url)))
        if self.silences.in_a_row:
            self.silences.admit(route())
        self.quotas.count(token_in(headers.get("authorization")))
        began = time.monotonic()
        try:
            yield
        except TooLarge as error:
            raise Unjudged(f"the reply to {route()} was not read: {error}") from error
        except (httpcore.TimeoutException, httpcore.ConnectError) as error:
            # Slowness, or a network's hiccup, shows nothing about the requirement.
            self.silences.timed_out(route(), began)
            self.stop_if_down()
            raise Unjudged(f"no reply to {route()}: {_describe(error)}") from error
        except BROKEN as error:
            self.stop_if_down()
            raise Dropped(_describe(error)) from error
        if self.silences.in_a_row:
            self.silences.answered(route())


def _describe(error: Exception) -> str:
    return one_line(str(error) or type(error).__name__)
