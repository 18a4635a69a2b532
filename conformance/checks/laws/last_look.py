"""What was stored at the start of the run is still there at its end."""

import time
from dataclasses import replace

import pytest

from conformance.errors import SetupFailed
from conformance.laws.chapters import furnished, narrowed
from conformance.laws.findings import Findings
from conformance.laws.keepsakes import Keepsake, keep, revisit
from conformance.model.state import OWNER, REPO
from conformance.model.sweep.keepsakes import KEEPSAKES
from conformance.world.world import World

LEAST_SECONDS = 7  # Between storing and looking, however short the run.

each_keepsake = pytest.mark.parametrize(
    "requirement", [pytest.param(id, marks=pytest.mark.requirement(id)) for id in KEEPSAKES]
)


def _stored(world: World, requirement: str) -> tuple[int, Keepsake]:
    def store() -> tuple[int, Keepsake]:
        # It must outlast this check, so the run's clean-up removes it, and not the check's.
        world.anonymous = replace(world.anonymous, on_success=None)
        chapter = narrowed(world, KEEPSAKES[requirement])
        scene = furnished(world, chapter, Findings())
        for key in (
            REPO,
            next(it.subject for it in chapter.furnishing if it.subject.kind in _HEART),
        ):
            blocker, breach = scene.lacking.get(key) or scene.lacking.get(key.kind) or ("", None)
            if breach and blocker:
                raise SetupFailed(blocker, breach.recalled(world))
        return world.troupe, keep(scene, chapter)

    with world.judging_crashes(sparing=True):
        return world.ledger.once(f"keepsake-{requirement}", store, tuple[int, Keepsake])


_HEART = ("issue", "page", "ref", "invitation")  # Without one of these, a scene shows nothing.


@pytest.mark.clawmem_first
@each_keepsake
def test_a_scene_can_be_stored(world: World, requirement: str) -> None:
    _stored(world, requirement)


@pytest.mark.clawmem_last
@each_keepsake
def test_it_is_unchanged_at_the_end(world: World, requirement: str) -> None:
    troupe, keepsake = _stored(world, requirement)
    chapter = narrowed(world, KEEPSAKES[requirement])
    time.sleep(max(0, keepsake.stored_at + LEAST_SECONDS - time.time()))
    world.recast(troupe)
    agents = {part: world.agent(part) for part in (OWNER, *chapter.guests)}

    with world.judging_crashes(sparing=True):
        found = revisit(world, chapter, keepsake, agents, requirement).findings.breaches

    for breach in found.values():
        raise breach.recalled(world)
