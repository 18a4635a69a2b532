"""Making requests fail on demand. Unless faults may be asked for, none of this is installed."""

import math
import mmap
import time
from collections.abc import Iterator

import msgspec
from flask import Flask, Response, after_this_request, g, request
from msgspec import Struct
from msgspec.structs import replace

from reference_server.domain.faults import Fault
from reference_server.protocols.caller import context
from reference_server.protocols.rest.errors import error_reply
from reference_server.protocols.targets import API_PREFIX, EXT_PREFIX
from reference_server.storage.control.counters import Counters

_SPARED = ("/readyz", "/_control/")


class _Plan(Struct):
    faults: list[Fault]
    seed: int


class Injector:
    """The faults in force. Made before the workers are forked, and then shared by them."""

    def __init__(self, app: Flask, counters: Counters) -> None:
        self._counters = counters
        # The number of the plan's note, or 0: in shared memory, so that "none" is free to learn.
        self._in_force = memoryview(mmap.mmap(-1, 8)).cast("q")
        self._known = 0, _Plan([], 0)
        app.before_request(self._inject)

    def switch(self, faults: list[Fault], seed: int) -> int:
        """Put these in force, and return the number by which to `resume` those that were."""
        former = self._in_force[0]
        self.resume(self._counters.post(msgspec.json.encode(_Plan(faults, seed))) if faults else 0)
        return former

    def resume(self, number: int) -> None:
        self._in_force[0] = number

    def _inject(self) -> Response | None:
        if not (number := self._in_force[0]) or request.path.startswith(_SPARED):
            return None
        for fault in self._striking(number):
            match fault.kind:
                case "latency":
                    time.sleep(fault.seconds)
                case "lag":
                    g.context = replace(context(), search_lag=fault.seconds)
                case "status":
                    return _refusal(fault)
                case "drop":
                    return _hang_up(Response())
                case "drop-reply":
                    after_this_request(_hang_up)
        return None

    def _striking(self, number: int) -> Iterator[Fault]:
        known, plan = self._known
        if known != number:
            plan = msgspec.json.decode(self._counters.note(number), type=_Plan)
            self._known = number, plan
        route = request.path.removeprefix(API_PREFIX).removeprefix(EXT_PREFIX)
        for position, fault in enumerate(plan.faults):
            if not fault.covers(request.method, request.path, route):
                continue
            key = f"fault {number} {position}"
            if fault.chance < 1:
                covered = self._counters.count(f"{key} covered").used
                if not fault.is_drawn(plan.seed, position, covered):
                    continue
            if fault.times is None or self._counters.count(f"{key} struck").used <= fault.times:
                yield fault


def _refusal(fault: Fault) -> Response:
    if fault.status != 429:
        return error_reply(fault.status, "Server Error (an injected fault)")
    response = error_reply(429, "You have exceeded a secondary rate limit (an injected fault)")
    response.headers["Retry-After"] = str(math.ceil(fault.seconds))
    return response


def _hang_up(unsent: Response) -> Response:
    unsent.close()

    def nothing() -> Iterator[bytes]:
        yield b""
        raise ConnectionResetError  # The front closes the connection.

    return Response(nothing(), 502)
