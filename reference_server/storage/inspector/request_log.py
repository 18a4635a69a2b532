"""Recent requests, in memory that the worker processes share. Nothing is written to disk."""

import mmap
import sys
import tempfile
import threading
import weakref
from struct import Struct as Layout

import msgspec

if sys.platform != "win32":
    import fcntl

# Accounts are spread over rings, so that a busy one pushes out few others' requests.
RINGS = 64
RING_BYTES = 128 * 1024
_END = Layout("I")  # Before each ring: where its newest line ends.
_STRIDE = _END.size + RING_BYTES


class LoggedRequest(msgspec.Struct, array_like=True):
    user_id: int
    at: float
    milliseconds: float
    protocol: str
    method: str
    path: str
    query: list[tuple[str, str]]
    operation: str
    status: int
    error: str


class RequestLog:
    """Rings of JSON lines, each overwriting its oldest. Make it before the workers are forked."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, RINGS * _STRIDE)
        self._lock = _Lock()

    def add(self, entry: LoggedRequest) -> None:
        """The entry must be much smaller than a ring."""
        line, memory = msgspec.json.encode(entry) + b"\n", self._memory
        header = entry.user_id % RINGS * _STRIDE
        start = header + _END.size
        with self._lock:
            (end,) = _END.unpack_from(memory, header)
            fitting, wrapped = line[: RING_BYTES - end], line[RING_BYTES - end :]
            memory[start + end : start + end + len(fitting)] = fitting
            memory[start : start + len(wrapped)] = wrapped
            _END.pack_into(memory, header, (end + len(line)) % RING_BYTES)

    def of(self, user_id: int) -> list[LoggedRequest]:
        """Newest first."""
        header = user_id % RINGS * _STRIDE
        with self._lock:
            (end,) = _END.unpack_from(self._memory, header)
            ring = self._memory[header + _END.size : header + _STRIDE]
        oldest, *lines = (ring[end:] + ring[:end]).split(b"\n")
        if oldest.startswith(b"\0"):  # Otherwise the ring has wrapped, and cut this line short.
            lines.insert(0, oldest.lstrip(b"\0"))
        own = b"[%d," % user_id
        return [
            msgspec.json.decode(line, type=LoggedRequest)
            for line in reversed(lines)
            if line.startswith(own)
        ]


class _Lock:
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
