"""Writing much without making other writers wait for all of it."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from reference_server.storage.store import Store
from reference_server.storage.transaction import Transaction

Write = Callable[[Transaction], None]

_TURN_SECONDS = 0.02
_PAUSE_SECONDS = 0.002  # The lock is not fair: without a pause, its last holder would get it again.


def write_in_turns(store: Store, writes: Iterable[Write], each_turn: Write | None = None) -> None:
    """Do the writes in order, in short transactions. `each_turn` opens every one of them.

    Whatever it takes to produce the writes is done outside the lock, a little ahead.
    """
    for batch in _batches(writes):
        while batch:
            with store.writing() as tx:
                if each_turn:
                    each_turn(tx)
                take_turn(tx, batch)
            if batch:
                time.sleep(_PAUSE_SECONDS)


def remove_in_turns(store: Store, steps: Callable[[Transaction], Iterator[object]]) -> None:
    """`steps` removes a little before each yield. Each turn calls it anew, until it ends."""
    while True:
        with store.writing() as tx:
            began = time.monotonic()
            if all(time.monotonic() - began <= _TURN_SECONDS for _ in steps(tx)):
                return
        time.sleep(_PAUSE_SECONDS)


def take_turn(tx: Transaction, writes: deque[Write]) -> None:
    """Do the first write, and as many more as one turn allows. The rest are left."""
    began = time.monotonic()
    while writes:
        writes.popleft()(tx)
        if time.monotonic() - began > _TURN_SECONDS:
            return


def _batches(writes: Iterable[Write]) -> Iterator[deque[Write]]:
    """As many as can be produced in one turn."""
    batch, began = deque[Write](), time.monotonic()
    for write in writes:
        batch.append(write)
        if time.monotonic() - began > _TURN_SECONDS:
            yield batch
            batch, began = deque(), time.monotonic()
    yield batch
