"""Every request with its reply, for tests to assert on. Nothing is written to disk."""

import msgspec

from reference_server.storage.shared_memory import Ring, integers, lock

JOURNAL_BYTES = 64 * 2**20


class Exchange(msgspec.Struct, array_like=True, kw_only=True):
    """As it was sent: whoever shows one must hide its secrets."""

    id: int
    at: str
    method: str
    path: str
    query: str
    headers: dict[str, str]  # By their WSGI names.
    token: str | None
    actor: str | None
    body: bytes
    status: int | None = None
    reply: bytes = b""
    fault: str | None = None


class Journal:
    def __init__(self) -> None:
        self._ring = Ring(JOURNAL_BYTES)
        self._last_id, self._last_cleared = integers(1), integers(1)

    def next_id(self) -> int:
        with lock:
            self._last_id[0] += 1
            return self._last_id[0]

    def put(self, exchange: Exchange) -> None:
        """Add one, or replace that with the same id."""
        self._ring.append(msgspec.msgpack.encode(exchange))

    def read(self) -> tuple[list[Exchange], int]:
        """Those kept, in order of arrival, and how many have made way for newer ones."""
        cleared, kept = self._last_cleared[0], {}
        for record in reversed(self._ring.newest_first()):
            exchange = msgspec.msgpack.decode(record, type=Exchange)
            if exchange.id > cleared:
                kept[exchange.id] = exchange
        dropped = max(kept, default=cleared) - cleared - len(kept) if self._ring.has_wrapped else 0
        return [kept[key] for key in sorted(kept)], dropped

    def clear(self) -> None:
        self._ring.clear()
        self._last_cleared[0] = self._last_id[0]
