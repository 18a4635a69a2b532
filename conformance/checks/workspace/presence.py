"""Who is at an issue."""

import pytest

from conformance.checks.workspace.rooms import room, wanderer
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_offered, the_one
from conformance.client.workspace import arrive, arrive_openly, is_hidden, present_at, user_id
from conformance.errors import Unsupported, holding_to, setting_up
from conformance.world.world import World

_PRIVACY = "/user/presence/privacy"


@pytest.mark.requirement("WORKSPACE-001")
def test_a_heartbeat_shows_its_sender_to_others(world: World, alice: Agent, bob: Agent) -> None:
    here = room(world, bob)
    sender = user_id(bob)

    arrive_openly(bob, here)
    arrive(bob, here)

    entry = world.eventually(lambda: the_one(present_at(here, alice), "user_id", sender))
    expect("the status", entry.text("status")).equals("active")
    entry.time("last_heartbeat")


@pytest.mark.requirement("WORKSPACE-002")
def test_presence_stays_at_its_issue(world: World, alice: Agent, bob: Agent) -> None:
    here, elsewhere = room(world, bob), room(world, bob)
    sender = user_id(bob)
    arrive_openly(bob, here)
    with setting_up("WORKSPACE-001"):
        world.eventually(lambda: the_one(present_at(here, alice), "user_id", sender))

    expect("those at the other issue", pluck(present_at(elsewhere, alice), "user_id")).lacks(sender)


@pytest.mark.requirement("WORKSPACE-003", "WORKSPACE-001")
def test_a_hidden_user_is_seen_by_nobody_else(world: World, alice: Agent, bob: Agent) -> None:
    dave = wanderer(world)
    here = room(world, dave, bob)
    sender, other = user_id(dave), user_id(bob)
    for agent in (bob, dave):
        arrive_openly(agent, here)
    with setting_up("WORKSPACE-001"):
        world.eventually(lambda: the_one(present_at(here, alice), "user_id", sender))
    world.at_exit.callback(dave.http.put, _PRIVACY, json={"hide": False})

    reply = dave.http.put(_PRIVACY, json={"hide": True})
    if reply.unrouted:
        raise Unsupported("the backend has no route to hide presence")
    reply.expect_ok()
    arrive(dave, here)

    expect("whether dave is hidden", is_hidden(dave)).equals(True)
    present = pluck(present_at(here, alice), "user_id")
    expect("those present", present).lacks(sender)
    with holding_to("WORKSPACE-001"):
        expect("those present who hide nothing", present).contains(other)
    if (seen := alice.http.get(f"/users/{sender}/last-seen")).ok:
        for field in ("last_seen_at", "last_seen_issue_id"):
            expect(f'"{field}"', seen.doc().get(field)).equals(None)


@pytest.mark.requirement("WORKSPACE-004", "WORKSPACE-002")
def test_last_seen_follows_the_latest_heartbeat(world: World, alice: Agent) -> None:
    dave = wanderer(world)
    path = f"/users/{user_id(dave)}/last-seen"

    for memory in (room(world, dave), room(world, dave)):
        arrive_openly(dave, memory)

        seen = alice.http.get(path).doc()
        expect_offered("WORKSPACE-002", seen, {"last_seen_issue_id": memory.id})
        seen.time("last_seen_at")
