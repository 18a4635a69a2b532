"""What the workers count together for faults and rate limits. It starts empty with each server."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from reference_server.domain.errors import NotFound
from reference_server.domain.times import clock
from reference_server.storage.sql import Params

_BUSY_SECONDS = 30
_FOR_EVER = 10**12
_SCHEMA = """
CREATE TABLE counts (key TEXT PRIMARY KEY, used INTEGER NOT NULL, ends INTEGER NOT NULL);
CREATE TABLE notes (id INTEGER PRIMARY KEY, content BLOB NOT NULL);
"""
_COUNT = """
INSERT INTO counts VALUES (:key, 1, :now + :window) ON CONFLICT DO UPDATE SET
    used = iif(ends > :now, used + 1, 1), ends = iif(ends > :now, ends, excluded.ends)
RETURNING used, ends
"""


class Count(NamedTuple):
    used: int
    ends: int  # When it starts again, in seconds since 1970.


class Counters:
    """It holds no connection, so it may be made before the workers are forked."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "counters.tmp"
        self._path.unlink(missing_ok=True)
        with closing(sqlite3.connect(self._path)) as db:
            db.executescript(f"PRAGMA synchronous = OFF; {_SCHEMA}")

    def count(self, key: str, window: int = _FOR_EVER) -> Count:
        """Add one. A window opens with its first count."""
        now = int(clock.seconds())
        return Count(*self._run(_COUNT, {"key": key, "now": now, "window": window})[0])

    def peek(self, key: str, window: int = _FOR_EVER) -> Count:
        now = int(clock.seconds())
        rows = self._run("SELECT used, ends FROM counts WHERE key = ? AND ends > ?", (key, now))
        return Count(*rows[0]) if rows else Count(0, now + window)

    def clear_counts(self) -> None:
        self._run("DELETE FROM counts", ())

    def post(self, content: bytes) -> int:
        """Leave a note for the other workers, and return its number, from 1."""
        return int(self._run("INSERT INTO notes VALUES (NULL, ?) RETURNING id", (content,))[0][0])

    def note(self, number: int) -> bytes:
        if rows := self._run("SELECT content FROM notes WHERE id = ?", (number,)):
            return bytes(rows[0][0])
        raise NotFound(f"No faults have the number {number}")

    def last_note(self) -> int:
        return int(self._run("SELECT count(*) FROM notes", ())[0][0])

    def _run(self, sql: str, params: Params) -> list[Any]:
        with closing(sqlite3.connect(self._path, _BUSY_SECONDS)) as db, db:
            db.execute("PRAGMA synchronous = OFF")
            db.execute("PRAGMA journal_mode = MEMORY")
            return db.execute(sql, params).fetchall()
