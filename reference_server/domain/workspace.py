"""Who is at an issue, who is typing there, and how far each has read."""

from typing import Literal

from msgspec import Struct

from reference_server.domain.accounts import Account
from reference_server.domain.times import Timestamp, now

ACTIVE_SECONDS = 60
PRESENT_SECONDS = 300
TYPING_SECONDS = 5
# In each process. An open stream holds a thread, so the server has this many to spare.
MAX_STREAMS = 32
MAX_STREAMS_PER_USER = 16


class Heartbeat(Struct, frozen=True):
    issue_id: int
    user_id: int
    at: Timestamp

    @property
    def status(self) -> Literal["active", "idle"]:
        return "active" if self.at > now(-ACTIVE_SECONDS) else "idle"


class Signal(Struct, frozen=True):
    """Someone is typing until a moment, in seconds since 1970, or with none has stopped."""

    user: Account
    until: float | None = None


class Typists:
    """Who is typing, according to the signals heard so far."""

    def __init__(self) -> None:
        self._signals: dict[int, Signal] = {}

    @property
    def users(self) -> list[Account]:
        return sorted((it.user for it in self._signals.values()), key=lambda user: user.login)

    def hear(self, signals: list[Signal], at: float) -> list[Signal]:
        """The news: every start, and every stop or lapse of someone who was typing."""
        news = []
        for signal in signals:
            if signal.until:
                self._signals[signal.user.id] = signal
                news.append(signal)
            elif self._signals.pop(signal.user.id, None):
                news.append(signal)
        lapsed = [key for key, it in self._signals.items() if it.until and it.until <= at]
        return news + [Signal(self._signals.pop(key).user) for key in lapsed]


class ReadMark(Struct, frozen=True):
    issue_id: int
    comment_id: int  # The last one read, or 0.
    updated_at: Timestamp
    user: Account
