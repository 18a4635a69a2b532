"""The matrix for pull requests."""

import pytest

from conformance.checks.access.git_subjects import (
    new_branch,
    new_file,
    notes_of,
    once_per_stage,
    tips,
)
from conformance.checks.access.matrix import (
    GRANTED,
    OUTSIDERS,
    PUBLIC,
    REVOKED,
    Answer,
    Change,
    Family,
    Look,
    Scene,
    Stage,
    across,
    call,
    expect_allowed,
    expect_refused,
    view,
)
from conformance.client.expect import expect
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World

DECIDING = Family(works="ACCESS-143")
# ClawMem keeps readers from writing anything. GitHub lets them propose and review.
PROPOSING = Family(works="ACCESS-143")


def _new_draft(stage: Stage) -> dict[str, str]:
    """The branches of a pull request yet to be opened."""
    branch = new_branch(stage)
    new_file(stage, branch)
    return {"head": branch, "base": notes_of(stage).base}


@setting_up("PULLS-001")
def _new_pull(stage: Stage) -> str:
    pulls = f"{stage.repo.path}/pulls"
    opened = stage.owner.http.post(pulls, json={"title": stage.text, **_new_draft(stage)}).doc()
    return f"{pulls}/{opened.number('number')}"


@once_per_stage
def _standing_pull(stage: Stage) -> str:
    """One that stays open, with the secret in its title."""
    return _new_pull(stage)


@DECIDING.operation(Level.READ)
def list_pull_requests(stage: Stage) -> Look:
    _standing_pull(stage)
    return Look(call("GET", f"{stage.repo.path}/pulls"), stage.secret)


@DECIDING.operation(Level.READ)
def read_a_pull_request(stage: Stage) -> Look:
    return Look(call("GET", _standing_pull(stage)), stage.secret)


@DECIDING.operation(Level.READ)
def read_the_diff(stage: Stage) -> Look:
    path, diff = _standing_pull(stage), {"Accept": "application/vnd.github.v3.diff"}
    return Look(lambda agent: Answer.of(agent.http.get(path, headers=diff)), stage.secret)


@DECIDING.operation(Level.READ)
def list_the_files(stage: Stage) -> Look:
    return Look(call("GET", f"{_standing_pull(stage)}/files"), ".md")


@DECIDING.operation(Level.READ)
def list_the_commits(stage: Stage) -> Look:
    return Look(call("GET", f"{_standing_pull(stage)}/commits"), stage.secret)


@DECIDING.operation(Level.READ)
def list_the_reviews(stage: Stage) -> Look:
    reviews = f"{_standing_pull(stage)}/reviews"
    with setting_up("PULLS-009"):
        stage.owner.http.post(reviews, json={"event": "COMMENT", "body": stage.text}).expect_ok()
    return Look(call("GET", reviews), stage.secret)


@DECIDING.operation(Level.WRITE)
def edit_a_pull_request(stage: Stage) -> Change:
    path = _standing_pull(stage)
    return Change(call("PATCH", path, {"body": stage.fresh_name()}), view(path, "body"))


@DECIDING.operation(Level.WRITE)
def close_a_pull_request(stage: Stage) -> Change:
    path = _new_pull(stage)
    return Change(call("PATCH", path, {"state": "closed"}), view(path, "state"))


@DECIDING.operation(Level.WRITE)
def merge_a_pull_request(stage: Stage) -> Change:
    path = _new_pull(stage)

    def expect_mergeable() -> None:
        expect("mergeable", stage.owner.http.get(path).doc()["mergeable"]).equals(True)

    with setting_up("PULLS-016"):  # Until then a server may refuse anyone.
        stage.world.eventually(expect_mergeable)
    return Change(call("PUT", f"{path}/merge", {}), tips(stage))


@PROPOSING.operation(Level.WRITE)
def open_a_pull_request(stage: Stage) -> Change:
    pulls, request = f"{stage.repo.path}/pulls", {"title": "A proposal", **_new_draft(stage)}
    return Change(call("POST", pulls, request), view(pulls, "number"))


@PROPOSING.operation(Level.WRITE)
def review_a_pull_request(stage: Stage) -> Change:
    reviews = f"{_standing_pull(stage)}/reviews"
    return Change(call("POST", reviews, {"event": "COMMENT", "body": "Why?"}), view(reviews, "id"))


@pytest.mark.requirement("ACCESS-145")
@across(GRANTED)
def test_readers_cannot_propose(world: World, scene: Scene) -> None:
    expect_refused(world, scene, PROPOSING)


@pytest.mark.requirement("ACCESS-141")
@across(OUTSIDERS)
def test_outsiders_cannot_use_pull_requests(world: World, scene: Scene) -> None:
    expect_refused(world, scene, DECIDING, PROPOSING)


@pytest.mark.requirement("ACCESS-142")
@across((*GRANTED, *PUBLIC))
def test_readers_cannot_change_pull_requests(world: World, scene: Scene) -> None:
    expect_refused(world, scene, DECIDING)


@pytest.mark.requirement("ACCESS-143")
@across(GRANTED)
def test_a_grant_opens_pull_requests(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, DECIDING, PROPOSING)


@pytest.mark.requirement("ACCESS-144")
@across(REVOKED)
def test_revocation_closes_pull_requests(world: World, scene: Scene) -> None:
    expect_refused(world, scene, DECIDING, PROPOSING)
