"""Sharing a process's threads, and its interpreter, among callers."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")

THREADS = 128
MAX_AT_ONCE = 8  # For one caller.
_PATIENCE_SECONDS = 0.005


class Turns:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(THREADS)
        self._callers: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    def of(self, caller: str) -> asyncio.Semaphore:
        """Hold this to work for the caller. Its further requests wait, and take no thread."""
        return self._callers.setdefault(caller, asyncio.Semaphore(MAX_AT_ONCE))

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
