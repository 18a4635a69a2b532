"""The matrix for reading what a repository holds."""

import pytest

from conformance.checks.access.matrix import (
    GRANTED,
    OUTSIDERS,
    PUBLIC,
    REVOKED,
    Family,
    Look,
    Scene,
    Stage,
    across,
    call,
    expect_allowed,
    expect_refused,
)
from conformance.checks.access.subjects import new_event, new_label, new_milestone
from conformance.model.levels import Level
from conformance.world.world import World

READING = Family(works="ACCESS-002")


def _get(stage: Stage, path: str) -> Look:
    return Look(call("GET", path, per_page=100), shows=stage.secret)


@READING.operation(Level.READ)
def get_the_repository(stage: Stage) -> Look:
    return Look(call("GET", stage.repo.path), shows=stage.repo.name)


@READING.operation(Level.READ)
def get_a_memory(stage: Stage) -> Look:
    return _get(stage, stage.memory.path)


@READING.operation(Level.READ)
def list_memories(stage: Stage) -> Look:
    return _get(stage, f"{stage.memory.repo.path}/issues")


@READING.operation(Level.READ)
def list_comments(stage: Stage) -> Look:
    return Look(call("GET", f"{stage.memory.path}/comments"), shows=stage.comment.body)


@READING.operation(Level.READ, optional=True)
def list_all_comments(stage: Stage) -> Look:
    return _get(stage, f"{stage.comment.repo.path}/issues/comments")


@READING.operation(Level.READ, optional=True)
def get_a_comment(stage: Stage) -> Look:
    return _get(stage, stage.comment.path)


@READING.operation(Level.READ)
def list_labels(stage: Stage) -> Look:
    return _get(stage, f"{stage.memory.repo.path}/labels")


@READING.operation(Level.READ, optional=True)
def get_a_label(stage: Stage) -> Look:
    return _get(stage, f"{stage.repo.path}/labels/{new_label(stage)}")


@READING.operation(Level.READ, optional=True)
def list_the_labels_of_a_memory(stage: Stage) -> Look:
    return _get(stage, f"{stage.memory.path}/labels")


@READING.operation(Level.READ, optional=True)
def list_milestones(stage: Stage) -> Look:
    new_milestone(stage)
    return _get(stage, f"{stage.repo.path}/milestones")


@READING.operation(Level.READ, optional=True)
def get_a_milestone(stage: Stage) -> Look:
    return _get(stage, f"{stage.repo.path}/milestones/{new_milestone(stage)}")


@READING.operation(Level.READ, optional=True)
def read_a_timeline(stage: Stage) -> Look:
    return Look(call("GET", f"{stage.memory.path}/timeline"), shows=stage.comment.body)


@READING.operation(Level.READ, optional=True)
def list_the_events_of_a_memory(stage: Stage) -> Look:
    return _get(stage, f"{stage.memory.path}/events")


@READING.operation(Level.READ, optional=True)
def list_all_events(stage: Stage) -> Look:
    return _get(stage, f"{stage.memory.repo.path}/issues/events")


@READING.operation(Level.READ, optional=True)
def get_an_event(stage: Stage) -> Look:
    return Look(call("GET", f"{stage.repo.path}/issues/events/{new_event(stage)}"))


@READING.operation(Level.READ, optional=True)
def list_assignees(stage: Stage) -> Look:
    return Look(call("GET", f"{stage.repo.path}/assignees"))


@pytest.mark.requirement("ACCESS-001")
@across(OUTSIDERS)
def test_outsiders_cannot_read(world: World, scene: Scene) -> None:
    expect_refused(world, scene, READING)


@pytest.mark.requirement("ACCESS-002")
@across(GRANTED)
def test_every_level_can_read(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, READING)


@pytest.mark.requirement("ACCESS-003")
@across(REVOKED)
def test_revocation_ends_reading(world: World, scene: Scene) -> None:
    expect_refused(world, scene, READING)


@pytest.mark.requirement("ACCESS-027")
@across(PUBLIC)
def test_anyone_can_read_a_public_repository(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, READING)
