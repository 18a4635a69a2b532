"""Each chapter of the sweep, for each requirement that it bears on."""

import pytest

from conformance.laws.chapters import findings_of, requirements_of
from conformance.model.chapter import Chapter
from conformance.model.sweep import CHAPTERS
from conformance.world.world import World


@pytest.mark.clawmem_thorough
@pytest.mark.parametrize(
    ("chapter", "requirement"),
    [
        pytest.param(chapter, id, marks=pytest.mark.requirement(id), id=f"{chapter.name}: {id}")
        for chapter in CHAPTERS
        for id in requirements_of(chapter)
    ],
)
def test_the_laws_hold(world: World, chapter: Chapter, requirement: str) -> None:
    findings_of(world, chapter).report(world, requirement)
