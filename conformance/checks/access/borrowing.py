"""An id is of no use through the path of another repository, even one that the caller owns."""

import pytest

from conformance.checks.access.matrix import (
    Change,
    Family,
    Look,
    Scene,
    Stage,
    call,
    expect_refused,
    view,
)
from conformance.checks.access.matrix.operations import Answer, Attempt
from conformance.checks.access.subjects import invitations_to, new_event, new_milestone
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.sharing import invite
from conformance.model.levels import Level
from conformance.world.world import World

BORROWING = Family(works="ACCESS-002")


def _at_home(stage: Stage, method: str, route: str, body: object = None) -> Attempt:
    """The owner goes through the stage's path, and anyone else through a repository of theirs."""

    def attempt(agent: Agent) -> Answer:
        home = stage.repo if agent.login == stage.owner.login else agent.create_repo()
        return call(method, home.path + route, body)(agent)

    return attempt


@BORROWING.operation(Level.READ, optional=True)
def get_a_comment(stage: Stage) -> Look:
    return Look(_at_home(stage, "GET", f"/issues/comments/{stage.comment.id}"), stage.secret)


@BORROWING.operation(Level.WRITE, optional=True)
def edit_a_comment(stage: Stage) -> Change:
    route = f"/issues/comments/{stage.owner.comment(stage.memory, stage.text).id}"
    attempt = _at_home(stage, "PATCH", route, {"body": stage.fresh_name()})
    return Change(attempt, view(f"{stage.memory.path}/comments", "body"))


@BORROWING.operation(Level.WRITE, optional=True)
def delete_a_comment(stage: Stage) -> Change:
    route = f"/issues/comments/{stage.owner.comment(stage.memory, stage.text).id}"
    return Change(_at_home(stage, "DELETE", route), view(f"{stage.memory.path}/comments", "id"))


@BORROWING.operation(Level.READ, optional=True)
def get_an_event(stage: Stage) -> Look:
    return Look(_at_home(stage, "GET", f"/issues/events/{new_event(stage)}"))


@BORROWING.operation(Level.READ, optional=True)
def get_a_milestone(stage: Stage) -> Look:
    return Look(_at_home(stage, "GET", f"/milestones/{new_milestone(stage)}"), stage.secret)


@BORROWING.operation(Level.WRITE, optional=True)
def edit_a_milestone(stage: Stage) -> Change:
    route = f"/milestones/{new_milestone(stage)}"
    attempt = _at_home(stage, "PATCH", route, {"title": stage.fresh_name()})
    return Change(attempt, view(stage.repo.path + route, "title"))


@BORROWING.operation(Level.WRITE, optional=True)
def delete_a_milestone(stage: Stage) -> Change:
    route = f"/milestones/{new_milestone(stage)}"
    return Change(_at_home(stage, "DELETE", route), view(stage.repo.path + route, "title"))


def _invitation(stage: Stage) -> str | None:
    id = invite(stage.repo, by=stage.owner, to=stage.guest, level=Level.READ)
    return None if id is None else f"/invitations/{id}"


@BORROWING.operation(Level.ADMIN, optional=True)
def raise_an_invitation(stage: Stage) -> Change | None:
    if route := _invitation(stage):
        attempt = _at_home(stage, "PATCH", route, {"permissions": "admin"})
        return Change(attempt, view(f"{stage.repo.path}/invitations", "permissions"))
    return None


@BORROWING.operation(Level.ADMIN, optional=True)
def cancel_an_invitation(stage: Stage) -> Change | None:
    if route := _invitation(stage):
        attempt = _at_home(stage, "DELETE", route)
        return Change(attempt, lambda _: invitations_to(stage.repo, stage.guest))
    return None


def _beside_another_owner(world: World) -> Stage:
    stage = Stage(world)
    stage.stand("the owner of another repository", world.agent("bob"))
    return stage


@pytest.mark.requirement("ACCESS-033")
def test_an_id_is_of_no_use_through_another_repository(world: World) -> None:
    expect_refused(
        world, Scene("through a repository of their own", [_beside_another_owner]), BORROWING
    )


@pytest.mark.requirement("ACCESS-033")
def test_an_id_in_a_body_reaches_no_other_repository(world: World, bob: Agent) -> None:
    stage, own = Stage(world), bob.remember(bob.create_repo(), "Mine")
    comment = stage.comment
    milestone = stage.owner.http.post(f"{stage.repo.path}/milestones", json={"title": stage.secret})

    replies = [
        bob.http.post(f"{own.path}/comments", json={"body": "Seen", "in_reply_to": comment.id}),
        bob.http.get(f"{own.path}/comments", params={"threaded": "true"}),
    ]
    for key in ("id", "number") if milestone.ok else ():
        replies.append(bob.http.patch(own.path, json={"milestone": milestone.doc().number(key)}))
        replies.append(bob.http.get(own.path))

    for reply in replies:
        expect("the reply", reply.text).lacks(stage.secret)
    thread = stage.owner.http.get(f"{stage.memory.path}/comments", params={"threaded": "true"})
    expect("the private thread", thread.expect_ok().text).lacks('"Seen"')
