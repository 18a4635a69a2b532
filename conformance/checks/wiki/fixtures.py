"""What most checks of the wiki start from."""

import pytest

from conformance.client.agent import Agent
from conformance.client.wiki import Wiki
from conformance.world.world import World


@pytest.fixture(name="wiki")
def unused_wiki(world: World, alice: Agent) -> Wiki:
    return Wiki.of(world, alice)


@pytest.fixture(name="scrap")
def common_wiki(world: World, alice: Agent) -> Wiki:
    """For checks that mind only pages whose slugs no other check uses."""
    return Wiki.of(world, alice, world.shared("a wiki", lambda: Wiki.of(world, alice).repo))
