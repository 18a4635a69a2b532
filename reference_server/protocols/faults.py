"""Making requests fail on demand. Unless faults may be asked for, none of this is installed."""

import errno
import math
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from wsgiref.types import WSGIEnvironment

import msgspec
from flask import Response, after_this_request, g, request
from msgspec import Struct
from msgspec.structs import replace
from werkzeug.http import HTTP_STATUS_CODES

from reference_server.domain.faults import Fault
from reference_server.protocols.caller import context
from reference_server.protocols.rest.errors import error_reply
from reference_server.protocols.targets import API_PREFIX, EXT_PREFIX
from reference_server.storage.control.counters import Counters
from reference_server.storage.shared_memory import integers

_MESSAGES = {401: "Bad credentials", 429: "You have exceeded a secondary rate limit"}
_PROXY_PAGE = "<html>\n<head><title>{0}</title></head>\n<body><h1>{0}</h1></body>\n</html>\n"
_SPOILINGS = {
    "drop-reply": "It was carried out, but its reply was dropped",
    "cut": "It was carried out, but its reply was cut short",
    "malformed": "It was carried out, but its reply was malformed",
}
_SLOW_PIECES = 20


class Plan(Struct):
    faults: list[Fault]
    seed: int


_NONE = Plan([], 0)


class Injector:
    """The faults in force. Made before the workers are forked, and then shared by them."""

    def __init__(self, counters: Counters, first: Plan) -> None:
        self._counters = counters
        # Plans go by the numbers of their notes. 0 means none, which is then free to learn.
        self._in_force, self._last_void = integers(1), integers(1)
        self._known = 0, _NONE
        self.switch(first)
        self._first = self._in_force[0]

    def switch(self, plan: Plan) -> int:
        """Put a plan in force, and return the number by which to `resume` the former."""
        former = self._in_force[0]
        self._in_force[0] = self._counters.post(msgspec.json.encode(plan)) if plan.faults else 0
        return former

    def resume(self, number: int) -> None:
        """A plan from before a reset does not come back."""
        is_void = 0 < number <= self._last_void[0]
        self._plan(number)  # An unknown number is refused.
        self._in_force[0] = self._first if is_void else number

    def reset(self) -> None:
        self._in_force[0], self._last_void[0] = self._first, self._counters.last_note()

    def strikes(self) -> Iterator[tuple[Fault, int]]:
        number = self._in_force[0]
        for position, fault in enumerate(self._plan(number).faults):
            drawn = self._counters.peek(f"fault {number} {position} drawn").used
            yield fault, min(drawn, fault.times or drawn)

    def inject(self, wait: Callable[[float], None]) -> Response | None:
        if not (number := self._in_force[0]):
            return None
        for fault in self._striking(number):
            g.setdefault("faults", []).append(fault.text)
            match fault.kind:
                case "latency":
                    wait(fault.seconds)
                case "lag":
                    g.context = replace(context(), search_lag=fault.seconds)
                case "status":
                    return _refusal(fault)
                case "html":
                    heading = f"{fault.status} {HTTP_STATUS_CODES.get(fault.status, 'Error')}"
                    return Response(_PROXY_PAGE.format(heading), fault.status)
                case "drop":
                    g.answer = None
                    return _Unfinished()
                case _:
                    after_this_request(partial(_spoil, fault))
                    break
        return None

    def _plan(self, number: int) -> Plan:
        known, plan = self._known
        if known != number:
            plan = msgspec.json.decode(self._counters.note(number), type=Plan) if number else _NONE
            self._known = number, plan
        return plan

    def _striking(self, number: int) -> Iterator[Fault]:
        plan = self._plan(number)
        for position, fault in enumerate(plan.faults):
            if not fault.covers(request.method, *spellings(request.path)):
                continue
            key = f"fault {number} {position}"
            covered = self._counters.count(f"{key} covered").used
            if covered > fault.after and fault.is_drawn(plan.seed, position, covered):
                drawn = self._counters.count(f"{key} drawn").used
                if drawn <= (fault.times or drawn):
                    yield fault


def spellings(path: str) -> tuple[str, str]:
    """With its API prefix, and without."""
    return path, path.removeprefix(API_PREFIX).removeprefix(EXT_PREFIX)


def struck() -> str | None:
    """The faults that have struck this request, as they were written."""
    return ", ".join(g.faults) if "faults" in g else None


def spoiling() -> str:
    """What a fault has done to this request's reply, if it has made it unusable."""
    return _SPOILINGS.get(g.get("spoiled_by"), "")


def answer(sent: Response) -> Response | None:
    """What the server answered before any fault spoiled it. None if it dropped the request."""
    intended: Response | None = g.get("answer", sent)
    return intended


class _Unfinished(Response):
    """It sends its body, if it has one, and then has the HTTP server close the connection."""

    def get_app_iter(self, environ: WSGIEnvironment) -> Iterable[bytes]:
        yield from filter(None, super().get_app_iter(environ))
        raise ConnectionResetError(errno.ECONNRESET, "An injected fault closed the connection")


def _refusal(fault: Fault) -> Response:
    usual = "Server Error" if fault.status >= 500 else HTTP_STATUS_CODES.get(fault.status, "Error")
    message = _MESSAGES.get(fault.status, usual)
    response = error_reply(fault.status, f"{message} (an injected fault)")
    if fault.seconds or fault.status == 429:
        response.headers["Retry-After"] = str(math.ceil(fault.seconds))
    return response


def _spoil(fault: Fault, whole: Response) -> Response:
    g.answer, g.spoiled_by = whole, fault.kind
    # A stream of events has no end, so its first event stands for it.
    is_endless = whole.mimetype == "text/event-stream"
    content = b"".join(islice(whole.iter_encoded(), 1 if is_endless else None))
    whole.close()
    half, status, headers = content[: len(content) // 2], whole.status_code, whole.headers.copy()
    if fault.kind == "drop-reply":
        return _Unfinished()
    if fault.kind == "malformed":
        return Response(half, status, headers) if half else Response(b"{", 200, headers)
    headers["Content-Length"] = str(len(content))
    if fault.kind == "cut":
        return _Unfinished([half], status, headers)
    if not content or request.method == "HEAD":
        time.sleep(fault.seconds)
    return Response(_trickle(content, fault.seconds), status, headers)


def _trickle(content: bytes, seconds: float) -> Iterator[bytes]:
    starts = range(0, len(content), len(content) // _SLOW_PIECES + 1)
    for start in starts:
        if start:
            time.sleep(seconds / (len(starts) - 1))
        yield content[start : start + starts.step]
