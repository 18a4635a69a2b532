"""A fixture for each standing account. `conformance.world.run.CAST` gives their parts."""

import pytest

from conformance.client.agent import Agent
from conformance.world.world import World


def _playing(part: str) -> object:
    @pytest.fixture(name=part)
    def agent(world: World) -> Agent:
        return world.agent(part)

    return agent


alice, bob, carol, dave, stranger = map(_playing, ("alice", "bob", "carol", "dave", "stranger"))
