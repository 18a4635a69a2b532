"""Each trial of who may do what, for each requirement that it bears on."""

import pytest

from conformance.laws.access.trials import findings_of
from conformance.model.access.trials import TRIALS, Trial
from conformance.world.world import World


@pytest.mark.clawmem_cases("trial", [(it, id) for it in TRIALS for id in sorted(it.requirements)])
def test_callers_can_do_what_their_level_allows(
    world: World, trial: Trial, requirement: str
) -> None:
    findings_of(world, trial).report(world, requirement)
