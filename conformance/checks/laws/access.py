"""Each trial of who may do what, for each requirement that it bears on."""

import pytest

from conformance.laws.access.trials import findings_of
from conformance.model.access.trials import TRIALS, Trial
from conformance.world.world import World


@pytest.mark.parametrize(
    ("trial", "requirement"),
    [
        pytest.param(trial, id, marks=pytest.mark.requirement(id), id=f"{trial.name}: {id}")
        for trial in TRIALS
        for id in sorted(trial.requirements)
    ],
)
def test_callers_can_do_what_their_level_allows(
    world: World, trial: Trial, requirement: str
) -> None:
    findings_of(world, trial).report(world, requirement)
