"""One bare repository's folder, written so that a kill at any moment leaves it whole."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from io import FileIO
from pathlib import Path
from typing import IO

from filelock import FileLock

_LOCK_POLL_SECONDS = 0.002


class Folder:
    def __init__(self, path: Path, *, durable: bool) -> None:
        self.path = path
        self._durable = durable

    def made_durable(self) -> "Folder":
        return Folder(self.path, durable=True)

    @cached_property
    def _lock(self) -> FileLock:
        # The system releases it when its holder dies, so it is never stale.
        return FileLock(self.path.with_suffix(".lock"))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Exclude every other writer, in any process. Reentrant."""
        with self._lock.acquire(poll_interval=_LOCK_POLL_SECONDS):
            yield

    # The three reads avoid pathlib: building a path costs as much as reading a loose object.
    def has(self, name: str) -> bool:
        return os.access(f"{self.path}/{name}", os.F_OK)

    def names(self, directory: str) -> list[str]:
        try:
            return [entry.name for entry in os.scandir(f"{self.path}/{directory}")]
        except FileNotFoundError:
            return []

    def read(self, name: str) -> bytes | None:
        try:
            with FileIO(f"{self.path}/{name}") as file:
                return file.readall()
        except FileNotFoundError:
            return None

    def write(self, name: str, content: bytes) -> None:
        with self.drafting() as draft:
            draft.write(content)
        self.publish(name)

    @contextmanager
    def drafting(self) -> Iterator[IO[bytes]]:
        """Write the file that `publish` will name. Hold the lock until then.

        There is one draft, so whatever a killed writer left is overwritten by the next.
        """
        self.path.mkdir(parents=True, exist_ok=True)
        with (self.path / "draft").open("wb") as draft:
            yield draft
            if self._durable:
                draft.flush()
                os.fsync(draft.fileno())

    def publish(self, name: str) -> None:
        target = self.path / name
        target.parent.mkdir(parents=True, exist_ok=True)
        (self.path / "draft").replace(target)
        if self._durable and os.name == "posix":
            for directory in target.parents[: name.count("/") + 4]:  # Up to the data folder.
                descriptor = os.open(directory, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)

    def scratch(self) -> IO[bytes]:
        """Open a nameless file, which not even a kill leaves behind."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryFile(dir=self.path.parent)

    def erase(self) -> None:
        """Remove the repository. It is renamed first, so that nobody sees half of one."""
        doomed = self.path.with_suffix(".erased")
        with self.locked():
            if doomed.exists():
                shutil.rmtree(doomed)
            if self.path.exists():
                shutil.rmtree(self.path.rename(doomed))
