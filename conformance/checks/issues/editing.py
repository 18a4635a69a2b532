"""What an edit changes, and what it must leave alone."""

import pytest

from conformance.checks.clock import next_second
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.errors import Violation
from conformance.world.world import World


@pytest.mark.requirement("ISSUES-003")
def test_an_edit_is_returned_and_stored(world: World, alice: Agent) -> None:
    repo = world.commons()
    older, memory, newer = (alice.remember(repo, "Use tabs", "Everywhere.") for _ in range(3))

    for field, text in (("title", "Use spaces"), ("body", "Four of them.")):
        reply = alice.http.patch(memory.path, json={field: text})
        expect(f"the {field} returned", reply.doc().text(field)).equals(text)
        expect(f"the {field} stored", getattr(alice.read(memory), field)).equals(text)

    for other in (older, newer):
        expect("another issue", alice.read(other)).equals(other)


@pytest.mark.requirement("ISSUES-017")
def test_an_edit_moves_only_updated_at(world: World, alice: Agent) -> None:
    changes = [{"title": "Use spaces"}, {"body": "Four of them."}, {"state": "closed"}]
    memories = [alice.remember(world.commons(), "Use tabs") for _ in changes]
    originals = [alice.http.get(memory.path).doc() for memory in memories]
    next_second()

    for memory, before, change in zip(memories, originals, changes, strict=True):
        alice.edit(memory, **change)
        after = alice.http.get(memory.path).doc()
        expect("created_at", after.time("created_at")).equals(before.time("created_at"))
        if after.time("updated_at") <= before.time("updated_at"):
            raise Violation(f"updated_at to be after {before['updated_at']}", after["updated_at"])


@pytest.mark.requirement("ISSUES-024")
def test_an_unknown_state_refuses_the_whole_edit(world: World, alice: Agent) -> None:
    memory = alice.remember(world.commons(), "Use tabs")

    alice.http.patch(memory.path, json={"title": "Use spaces", "state": "stale"}).expect(422)

    expect("the issue", alice.read(memory)).equals(memory)
