"""Titles and bodies come back as they were sent."""

import pytest

from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.world.world import World


@pytest.mark.requirement("ISSUES-027")
def test_a_title_is_not_trimmed(world: World, alice: Agent) -> None:
    created, edited = "  Memory: cut after a space \n", "\tMemory: edited "

    memory = alice.remember(world.commons(), created)
    expect("the title stored by creation", alice.read(memory).title).equals(created)

    alice.edit(memory, title=edited)
    expect("the title stored by an edit", alice.read(memory).title).equals(edited)
