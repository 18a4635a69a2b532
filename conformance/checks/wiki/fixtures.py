"""What most checks of the wiki start from."""

import pytest

from conformance.client.agent import Agent
from conformance.client.wiki import Wiki
from conformance.world.world import World


@pytest.fixture(name="wiki")
def unused_wiki(world: World, alice: Agent) -> Wiki:
    return Wiki.of(world, alice)
