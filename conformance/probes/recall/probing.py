"""Decides whether a backend ranks one kind of query, without long waits for one that does not."""

import time

from conformance.errors import setting_up
from conformance.model.ranking import Rank
from conformance.probes.recall.labelled import Case
from conformance.probes.recall.trial import Trial
from conformance.spec.catalogue import Capability
from conformance.world.world import World

PROBE_SIZE = 12  # Memories in a probe. Six have a question, and six a paraphrase.
_GRACE = 0.15  # The share of the permitted lag that a backend gets to return its first answer.
_PAUSE = 0.5


def ranks_well(
    world: World, capability: Capability, memories: list[str], cases: list[Case]
) -> bool:
    """Vectors come some time after a write, so a first miss settles nothing."""
    trial = Trial.prepare(world, world.agent("alice"), memories)
    start, lag = time.monotonic(), world.target.patience.lag
    while True:
        with setting_up("SEARCH-006"):
            ranks = trial.ranks(cases[:2])
            ranks += trial.ranks(cases[2:]) if any(ranks) else []  # Two misses are too many.
        if beats_chance(ranks):
            return True
        promising = any(ranks) or world.run.declared.get(capability)
        if time.monotonic() - start > (lag if promising else lag * _GRACE):
            return False
        time.sleep(max(_PAUSE, min(time.monotonic() - start, lag * _GRACE)))


def beats_chance(ranks: list[Rank]) -> bool:
    """Whether all of a probe's answers but one came first.

    Being returned proves nothing, since a search by vectors may return everything. No fixed order
    passes this, and a random one does about once in 40,000 tries.
    """
    return ranks.count(1) >= len(ranks) - 1
