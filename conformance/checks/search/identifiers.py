"""Identifiers, of which agents' memories are full."""

import pytest

from conformance.checks.search.results import await_indexed, expect_first
from conformance.client.agent import Agent
from conformance.client.recall import hits, scoped
from conformance.world.world import World


@pytest.mark.requirement("SEARCH-060")
@pytest.mark.parametrize("style", ["camel", "snake"])
def test_an_identifier_is_found_whole_and_in_part(world: World, alice: Agent, style: str) -> None:
    repo, part, marker = world.commons(), world.word(), world.word()
    identifier = f"get{part.capitalize()}Count" if style == "camel" else f"get_{part}_count"
    alice.remember(repo, "Likes tea", "Green, without sugar.")
    memory = alice.remember(repo, f"Notes on {marker}", f"Call {identifier} first.")
    alice.remember(repo, "Use tabs", "In every file.")
    await_indexed(world, alice, marker, memory)

    for word in (identifier, part):
        expect_first(hits(alice, scoped(repo, word)), memory)
