"""Each account's recent requests, in brief. Nothing is written to disk."""

import msgspec

from reference_server.storage.shared_memory import Ring

# Accounts are spread over rings, so that a busy one pushes out few others' requests.
RINGS = 64
RING_BYTES = 256 * 1024


class LoggedRequest(msgspec.Struct, array_like=True, kw_only=True):
    user_id: int
    at: float
    milliseconds: float
    protocol: str
    method: str
    path: str
    query: dict[str, str]
    is_whole: bool  # A search's text is, so the search can be repeated.
    operation: str
    status: int | None  # None if it was dropped unanswered.
    error: str
    fault: str | None
    hits: int | None


class RequestLog:
    def __init__(self) -> None:
        self._rings = [Ring(RING_BYTES) for _ in range(RINGS)]

    def add(self, entry: LoggedRequest) -> None:
        self._rings[entry.user_id % RINGS].append(msgspec.msgpack.encode(entry))

    def of(self, user_id: int) -> list[LoggedRequest]:
        """Newest first."""
        records = self._rings[user_id % RINGS].newest_first()
        entries = (msgspec.msgpack.decode(it, type=LoggedRequest) for it in records)
        return [it for it in entries if it.user_id == user_id]

    def may_have_dropped(self, user_id: int) -> bool:
        return self._rings[user_id % RINGS].has_wrapped
