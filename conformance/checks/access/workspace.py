"""The matrix for presence, typing, read state and pins, and what lies outside its cells."""

import pytest

from conformance.checks.access.matrix import (
    GRANTED,
    OUTSIDERS,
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
from conformance.checks.workspace.rooms import two_issues, wanderer
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.events import listening
from conformance.client.expect import expect
from conformance.client.sharing import unshare
from conformance.client.workspace import (
    arrive,
    arrive_openly,
    mark_read,
    presence_path,
    present_at,
    signal,
    signals_until,
    snapshot,
    typing_path,
    user_id,
    watching,
)
from conformance.errors import Unsupported, setting_up
from conformance.model.levels import Level
from conformance.world.world import World

PRESENCE = Family(works="WORKSPACE-001")
TYPING = Family(works="WORKSPACE-005")
READ_STATE = Family(works="WORKSPACE-010")
PINS = Family(works="WORKSPACE-014")

# Other families try every source of a grant; these routes only have to consult it at all.
_SHUT_OUT = [scene for scene in (*OUTSIDERS, *REVOKED) if scene.source == "personal"]
_READERS = [scene for scene in GRANTED if scene.source == "personal"]
_STRAGGLER_SECONDS = 1


@PRESENCE.operation(Level.READ)
def see_who_is_present(stage: Stage) -> Look:
    arrive(stage.owner, stage.memory)
    return Look(call("GET", presence_path(stage.memory)), "user_id")


@PRESENCE.operation(Level.READ)
def send_a_heartbeat(stage: Stage) -> Change:
    memory = stage.new_memory()
    return Change(
        call("POST", "/presence/heartbeat", {"issue_id": memory.id}),
        lambda owner: pluck(present_at(memory, owner), "user_id"),
    )


@TYPING.operation(Level.READ)
def listen_for_typing(stage: Stage) -> Look:
    def attempt(agent: Agent) -> Answer:
        with listening(agent.http, typing_path(stage.memory)) as stream:
            return Answer.of(stream.reply)

    return Look(attempt)


@TYPING.operation(Level.READ)
def signal_typing(stage: Stage) -> Change:
    path = typing_path(stage.new_memory())

    def typists(owner: Agent) -> list[str]:
        with listening(owner.http, path) as stream:
            return snapshot(stream)

    return Change(call("POST", path, {"typing": True}), typists)


@READ_STATE.operation(Level.READ)
def read_a_mark(stage: Stage) -> Look:
    mark_read(stage.owner, stage.memory, stage.comment)  # Until then there may be nothing to show.
    return Look(call("GET", f"{stage.memory.path}/read-state"))


@READ_STATE.operation(Level.READ)
def count_unread_comments(stage: Stage) -> Look:
    mark_read(stage.owner, stage.memory, stage.comment)
    return Look(call("GET", f"{stage.memory.path}/unread-count"), "unread_count")


@READ_STATE.operation(Level.READ, optional=True)
def list_everyones_marks(stage: Stage) -> Look:
    mark_read(stage.owner, stage.memory, stage.comment)
    return Look(call("GET", f"{stage.memory.path}/participants/read-state"), stage.owner.login)


@READ_STATE.operation(Level.READ, optional=True)
def move_a_mark(stage: Stage) -> Change:
    comment = stage.owner.comment(stage.memory, stage.text)
    mark_read(stage.owner, stage.memory, stage.comment)
    return Change(
        call("POST", f"{stage.memory.path}/read", {"last_read_comment_id": comment.id}),
        view(f"{stage.memory.path}/participants/read-state", "user_id", "last_read_comment_id"),
    )


@PINS.operation(Level.WRITE, optional=True)
def pin_a_comment(stage: Stage) -> Change:
    path = stage.owner.comment(stage.memory, stage.text).path
    return Change(call("PUT", f"{path}/pin"), view(path, "pin", "is_pinned"))


@PINS.operation(Level.WRITE, optional=True)
def unpin_a_comment(stage: Stage) -> Change:
    path = stage.owner.comment(stage.memory, stage.text).path
    stage.owner.http.put(f"{path}/pin").expect_ok()
    return Change(call("DELETE", f"{path}/pin"), view(path, "pin", "is_pinned"))


@pytest.mark.requirement("ACCESS-301")
@across(_SHUT_OUT)
def test_outsiders_cannot_use_presence_or_typing(world: World, scene: Scene) -> None:
    expect_refused(world, scene, PRESENCE, TYPING)


@pytest.mark.requirement("ACCESS-302")
def test_an_open_stream_falls_silent_on_revocation(alice: Agent, bob: Agent, carol: Agent) -> None:
    here, _ = two_issues(alice, bob, carol)
    with watching(bob, here) as revoked, watching(alice, here) as entitled:
        signal(alice, here)
        with setting_up("WORKSPACE-005"):
            signals_until(revoked, alice)

        unshare(here.repo, by=alice, collaborator=bob)
        signal(carol, here)
        with setting_up("WORKSPACE-005"):
            signals_until(entitled, carol)

        for event in revoked.events(_STRAGGLER_SECONDS):
            expect("an event sent after the revocation", event.data).lacks(carol.login)


@pytest.mark.requirement("ACCESS-303")
def test_last_seen_names_no_hidden_issue(world: World, alice: Agent, stranger: Agent) -> None:
    dave = wanderer(world)
    here, _ = two_issues(alice, dave)
    arrive_openly(dave, here)
    path = f"/users/{user_id(dave)}/last-seen"
    entitled = alice.http.get(path)

    if (reply := stranger.http.get(path)).ok:
        expect("the issue named", reply.doc().get("last_seen_issue_id")).differs_from(here.id)
    elif not reply.unrouted:
        reply.expect_refusal()
    if not entitled.ok or entitled.doc().get("last_seen_issue_id") != here.id:
        raise Unsupported("the backend tells nobody where a user was last seen")


@pytest.mark.requirement("ACCESS-304")
@across(_SHUT_OUT)
def test_outsiders_cannot_use_read_state(world: World, scene: Scene) -> None:
    expect_refused(world, scene, READ_STATE)


@pytest.mark.requirement("ACCESS-305")
@across((*_SHUT_OUT, *_READERS))
def test_pinning_needs_write_access(world: World, scene: Scene) -> None:
    expect_refused(world, scene, PINS)


@pytest.mark.requirement("ACCESS-306")
@across(_READERS)
def test_a_reader_can_use_presence_and_typing(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, PRESENCE, TYPING)


@pytest.mark.requirement("ACCESS-307")
@across(_READERS)
def test_a_reader_can_use_read_state(world: World, scene: Scene) -> None:
    expect_allowed(world, scene, READ_STATE)
