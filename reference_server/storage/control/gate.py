"""Keeping every worker's requests away from the data while it is copied or replaced."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from reference_server.storage.shared_memory import integers, lock

_POLL_SECONDS = 0.005
_DRAIN_SECONDS = 30  # A killed worker's requests never leave.


class Gate:
    """A request belongs to the `generation` of the data at its arrival."""

    def __init__(self) -> None:
        self._closed, self._generation, self._inside = integers(1), integers(1), integers(1)

    @property
    def generation(self) -> int:
        """When the data was last replaced, by `time.monotonic_ns`."""
        return self._generation[0]

    def arrive(self) -> int:
        """Wait until the gate is open, and return the generation."""
        while True:
            generation = self.generation  # Read first, as it rises only once the gate is closed.
            if not self._closed[0]:
                return generation
            time.sleep(_POLL_SECONDS)

    def enter(self, generation: int) -> bool:
        """Whether the request is inside, and must `leave`."""
        with self._when_open():
            is_current = generation == self.generation
            self._inside[0] += is_current
        return is_current

    def leave(self) -> None:
        with lock:
            self._inside[0] = max(self._inside[0] - 1, 0)

    @contextmanager
    def closed(self, *, replacing: bool) -> Iterator[None]:
        with self._when_open():
            self._closed[0] = True
            if replacing:
                self._generation[0] = max(time.monotonic_ns(), self.generation + 1)
        try:
            deadline = time.monotonic() + _DRAIN_SECONDS
            while self._inside[0] and time.monotonic() < deadline:
                time.sleep(_POLL_SECONDS)
            self._inside[0] = 0
            yield
        finally:
            self._closed[0] = False

    @contextmanager
    def _when_open(self) -> Iterator[None]:
        while True:
            with lock:
                if not self._closed[0]:
                    yield
                    return
            time.sleep(_POLL_SECONDS)
