"""A cache that is bounded by the weight of what it holds, not by the count."""

import threading
from collections import OrderedDict
from typing import Generic, TypeVar

T = TypeVar("T")


class WeighedCache(Generic[T]):
    """Drops what was least recently used, but always keeps the newest item."""

    def __init__(self, capacity: int) -> None:
        self._free = capacity
        self._items: OrderedDict[str, tuple[T, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> T | None:
        with self._lock:
            if key not in self._items:
                return None
            self._items.move_to_end(key)
            return self._items[key][0]

    def put(self, key: str, value: T, weight: int) -> None:
        with self._lock:
            if key not in self._items:
                self._items[key] = value, weight
                self._free -= weight
            while self._free < 0 and len(self._items) > 1:
                self._free += self._items.popitem(last=False)[1][1]
