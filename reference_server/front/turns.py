"""Sharing a process's threads, and its interpreter, among callers."""

import asyncio
import atexit
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar
from weakref import WeakValueDictionary
from wsgiref.types import WSGIEnvironment

if sys.platform != "win32":
    import fcntl

T = TypeVar("T")

THREADS = 128
_LARGE_BYTES = 2**14
_HUGE_BYTES = 2**18
_PATIENCE_SECONDS = 0.005

# Opened before the workers are forked. A caller's lock is one byte of it, freed if a worker dies.
_locks = tempfile.TemporaryFile()  # noqa: SIM115
atexit.register(_locks.close)


class Turns:
    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._threads = ThreadPoolExecutor(THREADS)
        self._callers: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()

    def of(self, environ: WSGIEnvironment) -> asyncio.Semaphore:
        """Hold this to work on the request. Its caller's others may then wait, with no thread.

        Large requests go one at a time, so that few can be ahead of anyone at the write lock.
        """
        is_large = _size(environ) > _LARGE_BYTES
        key = _caller(environ), is_large
        if (turn := self._callers.get(key)) is None:
            turn = self._callers[key] = asyncio.Semaphore(1 if is_large else self._at_once)
        return turn

    async def begin(self, environ: WSGIEnvironment, work: Callable[[], T]) -> T:
        """Call it in the request's turn. A caller's huge ones go one at a time in all workers."""
        if sys.platform == "win32" or _size(environ) <= _HUGE_BYTES:
            return await self._alone_if_quick(work)
        place = hash(_caller(environ)) % 2**31
        while True:
            await asyncio.sleep(2 * _PATIENCE_SECONDS)  # Before any try, or one worker keeps it.
            with suppress(BlockingIOError, PermissionError):
                fcntl.lockf(_locks, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, place)
                break
        try:
            return await self.beside_others(work)
        finally:
            fcntl.lockf(_locks, fcntl.LOCK_UN, 1, place)

    async def _alone_if_quick(self, work: Callable[[], T]) -> T:
        """Threads that run at once trade the interpreter's lock at every SQLite call, which costs
        more than a request. So the event loop stands still until the work ends, or proves slow."""
        running = self._threads.submit(work)
        try:
            return running.result(_PATIENCE_SECONDS)
        except TimeoutError:
            return await asyncio.wrap_future(running)

    async def beside_others(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._threads.submit(work))


def _caller(environ: WSGIEnvironment) -> object:
    return environ.get("HTTP_AUTHORIZATION") or environ.get("HTTP_COOKIE") or environ["REMOTE_ADDR"]


def _size(environ: WSGIEnvironment) -> int:
    return len(environ["REQUEST_URI"]) + int(environ["CONTENT_LENGTH"])
