"""Whether search finds a memory from a paraphrase that has none of its words."""

from conformance.probes.recall.labelled import labelled_set
from conformance.probes.recall.probing import PROBE_SIZE, ranks_well
from conformance.world.world import World


def present(world: World) -> bool:
    sample = labelled_set(PROBE_SIZE)
    return ranks_well(world, "semantic-search", sample.memories, sample.paraphrases)
