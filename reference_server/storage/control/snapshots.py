"""Named copies of the data and the clock. Save and restore only while the `Gate` is closed."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec

from reference_server.domain.errors import Invalid, NotFound
from reference_server.domain.times import ClockSetting, clock
from reference_server.storage.store import DATABASE_FILE, Store

_CLOCK_FILE = "clock.json"


class Snapshots:
    """They last until the server stops."""

    def __init__(self, store: Store) -> None:
        self._data, self._root = store.folder, store.folder / "snapshots.tmp"
        shutil.rmtree(self._root, ignore_errors=True)

    def save(self, name: str) -> None:
        folder = self._folder(name)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        _copy(self._data, folder)
        (folder / _CLOCK_FILE).write_bytes(msgspec.json.encode(clock.setting))

    def names(self) -> list[str]:
        """The clock's file is written last, so a snapshot that has it is whole."""
        return sorted(it.parent.name for it in self._root.glob(f"*/{_CLOCK_FILE}"))

    def require(self, name: str) -> None:
        if name not in self.names():
            raise NotFound(f"No snapshot is named {name!r}. There are: {self.names()}")

    def restore(self, name: str) -> None:
        folder = self._folder(name)
        # Ids are not given out again, so that work in the background cannot land on a namesake.
        with closing(_open(self._data)) as live, closing(_open(folder)) as saved, saved:
            saved.execute("DELETE FROM sqlite_sequence")
            latest = live.execute("SELECT name, seq FROM sqlite_sequence")
            saved.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", latest)
        _copy(folder, self._data)
        clock.setting = msgspec.json.decode((folder / _CLOCK_FILE).read_bytes(), type=ClockSetting)

    def _folder(self, name: str) -> Path:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
            raise Invalid("Snapshot", "name", "must be 1 to 64 letters, digits, - or _")
        return self._root / name


def _open(folder: Path) -> sqlite3.Connection:
    return sqlite3.connect(folder / DATABASE_FILE)


def _copy(source: Path, target: Path) -> None:
    with closing(_open(source)) as original, closing(_open(target)) as copy:
        original.backup(copy)
    shutil.rmtree(target / "git", ignore_errors=True)
    if (source / "git").exists():
        shutil.copytree(source / "git", target / "git")
