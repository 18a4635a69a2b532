"""The matrix for changing what a repository holds."""

import pytest

from conformance.checks.access.matrix import (
    GRANTED,
    OUTSIDERS,
    PUBLIC,
    REVOKED,
    Change,
    Family,
    Scene,
    Stage,
    across,
    call,
    expect_allowed,
    expect_refused,
    view,
)
from conformance.checks.access.subjects import new_label, new_milestone
from conformance.model.levels import Level
from conformance.world.world import World

# GitHub lets whoever can read open issues and comment. ClawMem does not, so these stand apart.
CONTRIBUTING = Family(works="ACCESS-007")
MAINTAINING = Family(works="ACCESS-007")


@CONTRIBUTING.operation(Level.WRITE)
def store_a_memory(stage: Stage) -> Change:
    path = f"{stage.repo.path}/issues"
    return Change(call("POST", path, {"title": stage.fresh_name()}), view(path, "number"))


@CONTRIBUTING.operation(Level.WRITE)
def comment(stage: Stage) -> Change:
    path = f"{stage.memory.path}/comments"
    return Change(call("POST", path, {"body": stage.fresh_name()}), view(path, "id"))


@CONTRIBUTING.operation(Level.WRITE, optional=True)
def reply_to_a_comment(stage: Stage) -> Change:
    path = f"{stage.memory.path}/comments"
    body = {"body": stage.fresh_name(), "in_reply_to": stage.comment.id}
    return Change(call("POST", path, body), view(path, "id"))


@MAINTAINING.operation(Level.WRITE)
def rewrite_a_memory(stage: Stage) -> Change:
    path, text = stage.new_memory().path, stage.fresh_name()
    return Change(call("PATCH", path, {"title": text, "body": text}), view(path, "title", "body"))


@MAINTAINING.operation(Level.WRITE)
def forget_a_memory(stage: Stage) -> Change:
    path = stage.new_memory().path
    return Change(call("PATCH", path, {"state": "closed"}), view(path, "state"))


@MAINTAINING.operation(Level.WRITE)
def reopen_a_memory(stage: Stage) -> Change:
    path = stage.owner.forget(stage.new_memory()).path
    return Change(call("PATCH", path, {"state": "open"}), view(path, "state"))


@MAINTAINING.operation(Level.WRITE)
def create_a_label(stage: Stage) -> Change:
    path = f"{stage.repo.path}/labels"
    body = {"name": stage.fresh_name(), "color": "1d76db"}
    return Change(call("POST", path, body), view(path, "name"))


def _relabel(stage: Stage, method: str, route: str) -> Change:
    path = stage.memory.path
    return Change(call(method, path + route, {"labels": [new_label(stage)]}), view(path, "labels"))


@MAINTAINING.operation(Level.WRITE)
def relabel_by_editing(stage: Stage) -> Change:
    return _relabel(stage, "PATCH", "")


@MAINTAINING.operation(Level.WRITE)
def attach_a_label(stage: Stage) -> Change:
    return _relabel(stage, "POST", "/labels")


@MAINTAINING.operation(Level.WRITE, optional=True)
def replace_the_labels(stage: Stage) -> Change:
    return _relabel(stage, "PUT", "/labels")


@MAINTAINING.operation(Level.WRITE, optional=True)
def detach_a_label(stage: Stage) -> Change:
    path = stage.new_memory("draft").path
    return Change(call("DELETE", f"{path}/labels/draft"), view(path, "labels"))


@MAINTAINING.operation(Level.WRITE, optional=True)
def detach_all_labels(stage: Stage) -> Change:
    path = stage.new_memory("draft").path
    return Change(call("DELETE", f"{path}/labels"), view(path, "labels"))


@MAINTAINING.operation(Level.WRITE, optional=True)
def assign_a_memory(stage: Stage) -> Change:
    path, body = stage.new_memory().path, {"assignees": [stage.owner.login]}
    return Change(call("POST", f"{path}/assignees", body), view(path, "assignees"))


@MAINTAINING.operation(Level.WRITE, optional=True)
def unassign_a_memory(stage: Stage) -> Change:
    body = {"assignees": [stage.owner.login]}
    path = stage.owner.remember(stage.repo, stage.text, assignees=body["assignees"]).path
    return Change(call("DELETE", f"{path}/assignees", body), view(path, "assignees"))


@MAINTAINING.operation(Level.WRITE, optional=True)
def lock_a_memory(stage: Stage) -> Change:
    path = stage.new_memory().path
    return Change(call("PUT", f"{path}/lock", {}), view(path, "locked"))


@MAINTAINING.operation(Level.WRITE, optional=True)
def unlock_a_memory(stage: Stage) -> Change:
    path = stage.new_memory().path
    stage.owner.http.put(f"{path}/lock", json={}).expect_ok()
    return Change(call("DELETE", f"{path}/lock"), view(path, "locked"))


# No document promises a writer the comments of others.
@MAINTAINING.operation(Level.WRITE, suffices=Level.ADMIN, optional=True)
def edit_the_comment_of_another(stage: Stage) -> Change:
    written = stage.owner.comment(stage.memory, stage.text)
    attempt = call("PATCH", written.path, {"body": stage.fresh_name()})
    return Change(attempt, view(f"{stage.memory.path}/comments", "body"))


@MAINTAINING.operation(Level.WRITE, suffices=Level.ADMIN, optional=True)
def delete_the_comment_of_another(stage: Stage) -> Change:
    doomed = stage.owner.comment(stage.memory, stage.text)
    return Change(call("DELETE", doomed.path), view(f"{stage.memory.path}/comments", "id"))


@MAINTAINING.operation(Level.WRITE, optional=True)
def create_a_milestone(stage: Stage) -> Change:
    path = f"{stage.repo.path}/milestones"
    return Change(call("POST", path, {"title": stage.fresh_name()}), view(path, "title"))


@MAINTAINING.operation(Level.WRITE, optional=True)
def edit_a_milestone(stage: Stage) -> Change:
    path = f"{stage.repo.path}/milestones/{new_milestone(stage)}"
    return Change(call("PATCH", path, {"title": stage.fresh_name()}), view(path, "title"))


@MAINTAINING.operation(Level.WRITE, suffices=Level.ADMIN, optional=True)
def delete_a_milestone(stage: Stage) -> Change:
    path = f"{stage.repo.path}/milestones/{new_milestone(stage)}"
    return Change(call("DELETE", path), view(path, "title"))


@pytest.mark.requirement("ACCESS-004")
@across(OUTSIDERS)
def test_outsiders_cannot_write(world: World, scene: Scene) -> None:
    expect_refused(world, scene, CONTRIBUTING, MAINTAINING)


@pytest.mark.requirement("ACCESS-005")
@across(GRANTED)
def test_a_reader_cannot_store_or_comment(world: World, scene: Scene) -> None:
    expect_refused(world, scene, CONTRIBUTING)


@pytest.mark.requirement("ACCESS-006")
@across(GRANTED)
def test_a_reader_cannot_change_anything(world: World, scene: Scene) -> None:
    expect_refused(world, scene, MAINTAINING)


@pytest.mark.requirement("ACCESS-007")
@across(GRANTED)
def test_writers_and_admins_can_write(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, CONTRIBUTING, MAINTAINING)


@pytest.mark.requirement("ACCESS-008")
@across(REVOKED)
def test_revocation_ends_writing(world: World, scene: Scene) -> None:
    expect_refused(world, scene, CONTRIBUTING, MAINTAINING)


@pytest.mark.requirement("ACCESS-028")
@across(PUBLIC)
def test_the_public_cannot_change_anything(world: World, scene: Scene) -> None:
    expect_refused(world, scene, MAINTAINING)


@pytest.mark.requirement("ACCESS-029")
@across(PUBLIC)
def test_the_public_cannot_store_or_comment(world: World, scene: Scene) -> None:
    expect_refused(world, scene, CONTRIBUTING)
