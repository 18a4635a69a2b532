"""Judges the record of operations that ran at the same time. Each judge returns the anomalies."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

# After a 5xx or a dropped connection, the operation may or may not have happened.
Ending = Literal["acknowledged", "refused", "unknown"]


@dataclass(frozen=True)
class Invocation:
    actor: str
    value: str
    began: float
    ended: float
    ending: Ending


def lost_or_invented(writes: Sequence[Invocation], stored: Sequence[str]) -> list[str]:
    """Each acknowledged write is stored once, each refused one never, and nothing else is."""
    allowed = {"acknowledged": (1,), "refused": (0,), "unknown": (0, 1)}
    counts = Counter(stored)
    anomalies = [
        f"{write.value!r} was {write.ending} and is stored {counts[write.value]} times"
        for write in writes
        if counts[write.value] not in allowed[write.ending]
    ]
    written = {write.value for write in writes}
    return anomalies + [f"{value!r} was never written" for value in counts if value not in written]


def out_of_order(writes: Sequence[Invocation], stored: Sequence[str]) -> list[str]:
    """A writer waits for each reply before it sends the next, so its writes have one order."""
    place = {value: position for position, value in enumerate(stored)}
    kept = [write for write in writes if write.ending == "acknowledged" and write.value in place]
    in_turn = sorted(kept, key=lambda write: (write.actor, write.began))
    return [
        f"{later.value!r} stands before {earlier.value!r}"
        for earlier, later in pairwise(in_turn)
        if earlier.actor == later.actor and place[later.value] < place[earlier.value]
    ]


def served_after(revoke: Invocation, reads: Sequence[Invocation]) -> list[str]:
    """A read that overlaps the revoke may go either way; one that began after it may not."""
    return [
        f"{read.value} was served, and began {read.began - revoke.ended:.3f} s after the revoke"
        for read in reads
        if read.began > revoke.ended and read.ending == "acknowledged"
    ]
