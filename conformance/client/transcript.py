"""The record of who did what during one check."""

import threading

import msgspec

from conformance.client.actions import Action
from conformance.client.redaction import one_line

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


STEP = "step"


def shown_headers(headers: dict[str, str]) -> dict[str, str]:
    """A cookie may be a session, which is as good as a token."""
    return {
        one_line(name): "<token>" if name == "set-cookie" else one_line(value, 1_000)
        for name, value in headers.items()
    }


class Transcript:
    def __init__(self) -> None:
        self.exchanges: list[Exchange] = []
        self.actions: list[Action] = []
        self._lock = threading.Lock()

    def record(self, exchange: Exchange) -> int:
        """Store a redacted copy and return its index."""
        safe = msgspec.structs.replace(
            exchange,
            target=one_line(exchange.target, MAX_RECORDED_CHARACTERS),
            sent=one_line(exchange.sent, MAX_RECORDED_CHARACTERS),
            received=one_line(exchange.received, MAX_RECORDED_CHARACTERS),
            headers={name: one_line(value) for name, value in exchange.headers.items()},
            reply_headers=shown_headers(exchange.reply_headers),
        )
        with self._lock:
            self.exchanges.append(safe)
            return len(self.exchanges) - 1
