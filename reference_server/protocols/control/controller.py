"""What the control routes act on, and how an ordinary request passes through it."""

import time
from collections.abc import Callable
from hmac import compare_digest

from flask import Flask, Request, Response, abort, g, request

from reference_server.domain.errors import NotFound
from reference_server.domain.times import ClockSetting, clock
from reference_server.protocols.caller import presented_token
from reference_server.protocols.control import PREFIX, journaling
from reference_server.protocols.faults import Injector
from reference_server.protocols.rest.errors import error_reply
from reference_server.storage.control.gate import Gate
from reference_server.storage.control.journal import Journal
from reference_server.storage.control.snapshots import Snapshots
from reference_server.storage.store import Store

_POLL_SECONDS = 0.05

Check = Callable[[], Response | None]


class Controller:
    def __init__(
        self, store: Store, key: str, injector: Injector, start_over: Callable[[], None]
    ) -> None:
        self._key, self.injector = key, injector
        self.journal, self.snapshots = Journal(), Snapshots(store)
        self._store, self._start_over = store, start_over
        self._gate = Gate()
        self._cached_generation = 0

    def install(self, app: Flask, admit: Check) -> None:
        """`admit` may hold a request or answer it, before the request reaches the data."""
        app.extensions["controller"] = self
        app.before_request(lambda: self._receive(admit))
        app.after_request(self._record)
        app.teardown_request(self._leave)

    def reset(self) -> None:
        with self._gate.closed(replacing=True):
            clock.setting = ClockSetting()
            self._start_over()
            self.injector.reset()
            self.journal.clear()

    def save(self, name: str) -> None:
        with self._gate.closed(replacing=False):
            self.snapshots.save(name)

    def restore(self, name: str) -> None:
        self.snapshots.require(name)
        with self._gate.closed(replacing=True):
            self.snapshots.restore(name)

    def hold(self, seconds: float) -> None:
        """Delay this request, unless the data that it was sent to is replaced meanwhile."""
        self.journal.put(journaling.so_far(g.exchange))
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            time.sleep(min(left, _POLL_SECONDS))
            if g.generation != self._gate.generation:
                abort(_overtaken())

    def _receive(self, admit: Check) -> Response | None:
        sent: Request = request.environ["werkzeug.request"]  # Quicker to read than its proxy.
        if f"{sent.path}/".startswith(f"{PREFIX}/"):
            if not compare_digest((presented_token() or "").encode(), self._key.encode()):
                raise NotFound
            return None
        if sent.path == "/readyz":
            return None
        generation = g.generation = self._gate.arrive()
        if sent.environ.get("clawmem.arrived", generation) < generation:
            return _overtaken()
        if self._cached_generation != generation:
            self._store.drop_caches()
            self._cached_generation = generation
        g.exchange = journaling.arrival(self.journal.next_id(), sent)
        if (early := admit()) is not None:
            return early
        is_inside = g.is_inside = self._gate.enter(generation)
        return None if is_inside else _overtaken()

    def _record(self, response: Response) -> Response:
        if exchange := g.get("exchange"):
            self.journal.put(journaling.so_far(exchange, response))
        return response

    def _leave(self, _: BaseException | None) -> None:
        if g.pop("is_inside", False):
            self._gate.leave()


def _overtaken() -> Response:
    return error_reply(503, "The server was reset or restored while this request waited")
