"""Facts that the processes of one run share, kept in a private temporary folder."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import BaseFileLock, FileLock, Timeout

from conformance.errors import Unjudged

T = TypeVar("T")
_LONGEST_WAIT = 900


@lru_cache(maxsize=256)  # Making one costs as much as taking it.
def _lock_at(folder: Path, key: str) -> BaseFileLock:
    return FileLock(folder / f"{key}.lock", timeout=_LONGEST_WAIT, is_singleton=True)


class Ledger:
    def __init__(self, folder: str) -> None:
        self._folder = Path(folder)

    @contextmanager
    def lock(self, key: str) -> Iterator[None]:
        try:
            with _lock_at(self._folder, key):
                yield
        except Timeout as error:
            raise Unjudged(f"another job held {key} for {_LONGEST_WAIT} s") from error

    def once(self, key: str, make: Callable[[], T], kind: type[T]) -> T:
        """The value of `make`, which only the first caller of the run to succeed computes."""
        with self.lock(key):
            if not (known := self.entries(key, kind)):
                known = [make()]
                self.add(key, known[0])
        return known[0]

    def add(self, key: str, value: object) -> None:
        with self.lock(key), (self._folder / key).open("ab") as file:
            file.write(msgspec.json.encode(value) + b"\n")

    def entries(self, key: str, kind: type[T], *, only_last: bool = False) -> list[T]:
        file = self._folder / key
        if not file.exists():
            return []
        with self.lock(key):
            lines = file.read_bytes()
        start = lines.rfind(b"\n", 0, -1) + 1 if only_last else 0
        return msgspec.json.Decoder(kind).decode_lines(lines[start:])


class SharedNames(set[str]):
    """A set that also holds what other checks and jobs have added under its key."""

    def __init__(self, ledger: Ledger, key: str) -> None:
        self._ledger, self._key = ledger, key

    def __contains__(self, name: object) -> bool:
        return name in self._ledger.entries(self._key, str)

    def add(self, name: str) -> None:
        self._ledger.add(self._key, name)
