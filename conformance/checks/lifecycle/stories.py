"""Generated sequences of writes, and writes at the same instant, judged by the model."""

from collections.abc import Sequence

import pytest

from conformance.laws.races import judge_races
from conformance.laws.stories import findings_of
from conformance.model.chapter import Chapter
from conformance.model.command import Command
from conformance.model.sweep.races import RACES
from conformance.model.sweep.stories import THEMES, Theme
from conformance.world.world import World


@pytest.mark.parametrize(
    ("theme", "requirement"),
    [
        pytest.param(theme, id, marks=pytest.mark.requirement(id), id=id)
        for theme in THEMES
        for id in theme.requirements
    ],
)
def test_the_laws_hold_after_any_sequence(world: World, theme: Theme, requirement: str) -> None:
    findings_of(world, theme).report(world, requirement)


@pytest.mark.requirement("LIFECYCLE-011")
@pytest.mark.parametrize(("chapter", "races"), RACES, ids=[chapter.name for chapter, _ in RACES])
def test_a_race_ends_as_some_order_would(
    world: World, chapter: Chapter, races: Sequence[Sequence[Command]]
) -> None:
    judge_races(world, chapter, races)
