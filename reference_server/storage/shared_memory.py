"""Memory that the worker processes share, if it is made before they are forked."""

import mmap
import sys
import tempfile
import threading
import weakref

if sys.platform != "win32":
    import fcntl

_LENGTH_BYTES = 4


def integers(count: int) -> "memoryview[int]":
    return memoryview(mmap.mmap(-1, 8 * count)).cast("q")


class Lock:
    """Excludes threads and processes. Unlike a semaphore, it is freed if its holder is killed."""

    def __init__(self) -> None:
        self._threads = threading.Lock()
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        self._descriptor = file.fileno()

    def __enter__(self) -> None:
        self._threads.acquire()
        if sys.platform != "win32":  # There the server is a single process.
            fcntl.lockf(self._descriptor, fcntl.LOCK_EX)

    def __exit__(self, *_: object) -> None:
        if sys.platform != "win32":
            fcntl.lockf(self._descriptor, fcntl.LOCK_UN)
        self._threads.release()


# One for all: the system takes a process for one holder, and would see deadlocks between two.
lock = Lock()


class Ring:
    """Records, of which the newest overwrite the oldest. Each must be smaller than the ring."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._memory = mmap.mmap(-1, size)
        self._written = integers(1)

    @property
    def has_wrapped(self) -> bool:
        return self._written[0] > self._size

    def append(self, record: bytes) -> None:
        framed = record + len(record).to_bytes(_LENGTH_BYTES)
        with lock:
            end = self._written[0] % self._size
            fitting, wrapped = framed[: self._size - end], framed[self._size - end :]
            self._memory[end : end + len(fitting)] = fitting
            self._memory[: len(wrapped)] = wrapped
            self._written[0] += len(framed)

    def newest_first(self) -> list[bytes]:
        with lock:
            written = self._written[0]
            end = written % self._size
            content = self._memory[end:written] + self._memory[:end]
        records, end = [], len(content) - _LENGTH_BYTES
        while end >= 0 and (length := int.from_bytes(content[end : end + _LENGTH_BYTES])) <= end:
            records.append(content[end - length : end])
            end -= length + _LENGTH_BYTES
        return records

    def clear(self) -> None:
        with lock:
            self._written[0] = 0
