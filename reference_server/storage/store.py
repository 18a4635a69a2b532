"""The data folder: its database, connections and write lock."""

import errno
import os
import sqlite3
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from reference_server.domain.errors import CannotStart
from reference_server.domain.search.meaning import Embedder
from reference_server.storage import migrations
from reference_server.storage.git import GitStore
from reference_server.storage.search.kept_sets import KeptSets
from reference_server.storage.transaction import Transaction

if sys.platform != "win32":
    import fcntl

DATABASE_FILE = "clawmem.sqlite3"
_BUSY_SECONDS = 30
_CHECKPOINT_SECONDS = 0.1  # Of writing. It stands for the size of the log, which is dear to ask.
_OLDEST_SQLITE = (3, 35)  # For RETURNING.
_DISK_ERRORS = {sqlite3.SQLITE_FULL: errno.ENOSPC, sqlite3.SQLITE_IOERR: errno.EIO}


class Store:
    """Safe to share between threads, and between processes forked while it is closed.

    A write is `durable` if it waits for the disk, and so survives a power cut. A disk that is full
    or failing raises `OSError`, from the database as from Git.
    """

    def __init__(
        self, folder: Path, *, durable: bool = False, embedder: Embedder | None = None
    ) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            needed = ".".join(map(str, _OLDEST_SQLITE))
            raise CannotStart(
                f"SQLite {needed} is needed; this Python has {sqlite3.sqlite_version}"
            )
        self.folder = folder
        self.embedder = embedder
        self.git = GitStore(folder / "git", durable=durable)
        self._durable = durable
        self.kept_sets = KeptSets()
        self._idle: list[Transaction] = []  # Grows to one for each busy thread.
        self._thread_lock = threading.Lock()
        self._seconds_written = 0.0
        self._lock_path = str(folder / "write.lock")
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._write_lock(), closing(sqlite3.connect(folder / DATABASE_FILE)) as db:
                migrations.upgrade(db)
        except (OSError, sqlite3.Error, CannotStart) as error:
            reason = getattr(error, "strerror", None) or error
            raise CannotStart(f"cannot use the data folder {folder}: {reason}") from error

    def reading(self) -> AbstractContextManager[Transaction]:
        """One consistent view of the data. It never waits for a writer."""
        return self._transaction("BEGIN")

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """The only writer, in any process, until the block ends. It cannot be nested."""
        with self._write_lock(), self._transaction("BEGIN IMMEDIATE") as tx:
            began = time.thread_time()
            yield tx
        self._seconds_written += time.thread_time() - began
        if self._seconds_written > _CHECKPOINT_SECONDS:
            self._seconds_written = 0
            self._checkpoint()

    def drop_caches(self) -> None:
        """Call it in each process once the database has been put back to an earlier state."""
        self.kept_sets = KeptSets()

    def close(self) -> None:
        """Close the idle connections. The next transaction opens another."""
        while self._idle:
            self._idle.pop().db.close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Transaction]:
        try:
            tx = self._idle.pop()
        except IndexError:
            tx = Transaction(self._connect())
        try:
            tx.db.execute(begin)
            yield tx
            tx.db.commit()
        except sqlite3.OperationalError as error:
            if number := _DISK_ERRORS.get(error.sqlite_errorcode & 0xFF):
                raise OSError(number, str(error)) from error
            raise
        finally:
            tx.db.rollback()
            self._idle.append(tx)

    def _checkpoint(self) -> None:
        """Empty the log into the database. Other writers wait only for what came meanwhile."""
        with suppress(OSError, sqlite3.Error), closing(self._connect()) as db:  # The write stands.
            db.execute("PRAGMA wal_checkpoint(PASSIVE)")
            with self._write_lock():
                db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(
            self.folder / DATABASE_FILE,
            timeout=_BUSY_SECONDS,
            detect_types=sqlite3.PARSE_COLNAMES,
            isolation_level=None,
            check_same_thread=False,
            cached_statements=512,
        )
        db.execute("PRAGMA foreign_keys = ON")
        db.execute(f"PRAGMA synchronous = {'FULL' if self._durable else 'NORMAL'}")
        db.execute("PRAGMA temp_store = MEMORY")
        db.execute("PRAGMA wal_autocheckpoint = 25000")  # A last resort: it holds up all writers.
        db.create_function("casefold", 1, lambda text: text and text.casefold(), deterministic=True)
        return db

    @contextmanager
    def _write_lock(self) -> Iterator[None]:
        # SQLite's own lock makes writers sleep and retry; these wake the next one at once.
        with self._thread_lock:
            descriptor = os.open(self._lock_path, os.O_RDWR | os.O_CREAT, 0o600)
            try:
                if sys.platform != "win32":  # There the server is a single process.
                    fcntl.flock(descriptor, fcntl.LOCK_EX)
                yield
            finally:
                os.close(descriptor)
