"""What a check may ask for: its `world`, and the standing accounts of `world.run.CAST`."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

import pytest

from conformance.client.agent import Agent
from conformance.world.world import World

OPEN_WORLD = pytest.StashKey[Callable[[pytest.Item], AbstractContextManager[World]]]()


@pytest.fixture(name="world")
def _world(request: pytest.FixtureRequest) -> Iterator[World]:
    with request.config.stash[OPEN_WORLD](request.node) as world:
        yield world


def _playing(part: str) -> object:
    @pytest.fixture(name=part)
    def agent(world: World) -> Agent:
        return world.agent(part)

    return agent


# Put into each module of checks, where they outrank a project's fixtures and never reach its tests.
FIXTURES = {
    "_world_fixture": _world,
    **{
        f"_{part}_fixture": _playing(part) for part in ("alice", "bob", "carol", "dave", "stranger")
    },
}
