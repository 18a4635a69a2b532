from types import SimpleNamespace

import pytest

from tests.server.graphql.furnishing import furnish


@pytest.fixture
def things(alice):
    return furnish(alice)


@pytest.fixture
def ids(things):
    return SimpleNamespace(**{name: it["node_id"] for name, it in vars(things).items()})
