"""The record of who did what during one check."""

import threading
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple, overload

import msgspec

from conformance.client.actions import Action
from conformance.client.redaction import one_line
from conformance.client.routes import is_crash
from conformance.errors import SETTING_UP

MAX_RECORDED_CHARACTERS = 2_000


class Exchange(msgspec.Struct, frozen=True, omit_defaults=True):
    """A request and its reply, a command and its exit status, or a step of a story."""

    actor: str
    method: str  # An HTTP method, a program's name, or STEP.
    target: str  # A path below the API, a whole URL, a program's arguments, or the step's words.
    status: int | None = None
    sent: str = ""
    received: str = ""
    headers: dict[str, str] = {}  # Only those that the check chose to send.
    signed: bool = False
    reply_headers: dict[str, str] = {}
    at: float = 0  # When it was recorded, in seconds since 1970. A replay finds it by this.


NEVER_CRASHES = "CONTRACT-003"
STEP = "step"
PROGRAMS = ("git", "gh")


def shown_headers(headers: dict[str, str]) -> dict[str, str]:
    """A cookie may be a session, which is as good as a token."""
    return {
        one_line(name): "<token>" if name == "set-cookie" else one_line(value, 1_000)
        for name, value in headers.items()
    }


class Crash(NamedTuple):
    """A reply with a 5xx status, or a connection that was dropped."""

    exchange: int
    setting_up: str | None  # The requirement whose step of set-up met it.


class _Redacted(Sequence[Exchange]):
    """Redacts as it is read: few exchanges ever are, and by then more secrets are known."""

    def __init__(self, raw: list[Exchange]) -> None:
        self._raw = raw

    def __len__(self) -> int:
        return len(self._raw)

    def __iter__(self) -> Iterator[Exchange]:
        return map(_shown, self._raw)

    def __repr__(self) -> str:
        return repr(list(self))

    @overload
    def __getitem__(self, index: int) -> Exchange: ...

    @overload
    def __getitem__(self, index: slice) -> list[Exchange]: ...

    def __getitem__(self, index: int | slice) -> Exchange | list[Exchange]:
        found = self._raw[index]
        return list(map(_shown, found)) if isinstance(found, list) else _shown(found)


def _shown(exchange: Exchange) -> Exchange:
    return msgspec.structs.replace(
        exchange,
        target=one_line(exchange.target, MAX_RECORDED_CHARACTERS),
        sent=one_line(exchange.sent, MAX_RECORDED_CHARACTERS),
        received=one_line(exchange.received, MAX_RECORDED_CHARACTERS),
        headers={name: one_line(value) for name, value in exchange.headers.items()},
        reply_headers=shown_headers(exchange.reply_headers),
    )


class Transcript:
    def __init__(self) -> None:
        self.raw: list[Exchange] = []  # Whole and with secrets, so never to be shown.
        self.exchanges: Sequence[Exchange] = _Redacted(self.raw)
        self.actions: list[Action] = []
        self.crashes: list[Crash] = []
        self.served: set[tuple[str, str]] = set()  # The methods and URLs that succeeded.
        self._lock = threading.Lock()

    def record(self, exchange: Exchange, *, dropped: bool = False) -> int:
        """Return its index."""
        with self._lock:
            self.raw.append(msgspec.structs.replace(exchange, at=exchange.at or time.time()))
            index = len(self.raw) - 1
        if 200 <= (exchange.status or 0) < 300:
            self.served.add((exchange.method, exchange.target.partition("?")[0]))
        elif dropped or is_crash(exchange.status):
            self.crashes.append(Crash(index, SETTING_UP.get()))
        return index

    def reply_behind(self, index: int | None) -> Exchange | None:
        """The raw exchange at `index`, or else the last; for a program, the request that failed."""
        index = len(self.raw) - 1 if index is None else index
        for exchange in reversed(self.raw[max(index - 1, 0) : index + 1]):
            if exchange.method not in PROGRAMS:
                return exchange if exchange.method.isupper() else None
            if exchange.status == 0:
                break
        return None
