"""Whether search ranks memories that have only some of a question's words."""

from conformance.probes.recall.labelled import labelled_set
from conformance.probes.recall.probing import PROBE_SIZE, ranks_well
from conformance.world.world import World


def present(world: World) -> bool:
    sample = labelled_set(PROBE_SIZE)
    return ranks_well(world, "ranked-recall", sample.memories, sample.questions)
