"""Sharing a process's threads, and its interpreter, among callers."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary
from wsgiref.types import WSGIEnvironment

T = TypeVar("T")

THREADS = 128
_LARGE_BYTES = 2**14
_PATIENCE_SECONDS = 0.005


class Turns:
    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._threads = ThreadPoolExecutor(THREADS)
        self._callers: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()

    def of(self, environ: WSGIEnvironment) -> asyncio.Semaphore:
        """Hold this to work on the request. Its caller's others may then wait, with no thread.

        Large requests go one at a time, so that few can be ahead of anyone at the write lock.
        """
        credentials = environ.get("HTTP_AUTHORIZATION") or environ.get("HTTP_COOKIE")
        is_large = len(environ["REQUEST_URI"]) + int(environ["CONTENT_LENGTH"]) > _LARGE_BYTES
        key = credentials or environ["REMOTE_ADDR"], is_large
        if (turn := self._callers.get(key)) is None:
            turn = self._callers[key] = asyncio.Semaphore(1 if is_large else self._at_once)
        return turn

    async def alone_if_quick(self, work: Callable[[], T]) -> T:
        """Threads that run at once trade the interpreter's lock at every SQLite call, which costs
        more than a request. So the event loop stands still until the work ends, or proves slow."""
        running = self._threads.submit(work)
        try:
            return running.result(_PATIENCE_SECONDS)
        except TimeoutError:
            return await asyncio.wrap_future(running)

    async def beside_others(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._threads.submit(work))
