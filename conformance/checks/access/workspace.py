"""Who may use presence and typing, which are no part of the model's state."""

import pytest

from conformance.checks.access.granting import direct_grant
from conformance.checks.access.vault import Vault
from conformance.checks.workspace.rooms import two_issues, wanderer
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.events import listening
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.client.sharing import invite, unshare
from conformance.client.things import Memory
from conformance.client.workspace import (
    arrive_openly,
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

_STRAGGLER_SECONDS = 1


def _use(agent: Agent, memory: Memory) -> list[Reply]:
    """See who is present, arrive, listen and type."""
    http, typing = agent.http, typing_path(memory)
    replies = [
        http.get(presence_path(memory)),
        http.post("/presence/heartbeat", json={"issue_id": memory.id}),
    ]
    with listening(http, typing) as stream:
        return [*replies, stream.reply, http.post(typing, json={"typing": True})]


def _seen(owner: Agent, memory: Memory) -> tuple[list[object], list[str]]:
    """The ids of those present, and the logins of those typing."""
    with listening(owner.http, typing_path(memory)) as stream:
        return list(pluck(present_at(memory, owner), "user_id")), snapshot(stream)


@pytest.mark.requirement("ACCESS-301")
def test_outsiders_cannot_use_presence_or_typing(
    world: World, bob: Agent, carol: Agent, stranger: Agent
) -> None:
    vault = Vault(world)
    invite(vault.repo, by=vault.owner, to=carol, level=Level.ADMIN)
    invited = [] if carol.can_see(vault.repo) else [carol]
    direct_grant(vault, bob)(Level.ADMIN)
    with setting_up("ACCESS-306"):
        for reply in _use(bob, vault.memory):
            reply.expect_ok()
    direct_grant(vault, bob)(Level.NONE)
    untouched = vault.owner.remember(vault.repo, vault.text)
    unsigned = (world.anonymous, world.anonymous.signed("bad-token", "0" * 39 + "f"))

    for reply in _use(bob, vault.memory):
        reply.expect_refusal()
    for outsider in (bob, stranger, *invited, *(Agent("", it, world.name) for it in unsigned)):
        with world.quota_permitting():
            for reply in _use(outsider, untouched):
                reply.expect_refusal()

    expect("those present, and those typing", _seen(vault.owner, untouched)).equals(([], []))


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


@pytest.mark.requirement("ACCESS-306")
def test_a_reader_can_use_presence_and_typing(world: World, bob: Agent) -> None:
    vault = Vault(world)
    direct_grant(vault, bob)(Level.READ)

    for reply in _use(bob, vault.memory):
        reply.expect_ok()

    present, typing = _seen(vault.owner, vault.memory)
    expect("those present", present).contains(user_id(bob))
    expect("those typing", typing).contains(bob.login)
