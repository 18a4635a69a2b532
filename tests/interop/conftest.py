"""One real server for all tests; each test has its own agents."""

import pytest

from tests.interop.browser import chromium, page, unguarded_page  # noqa: F401
from tests.server.agents import Agent
from tests.server.processes import running


@pytest.fixture(scope="session")
def server():
    with running("--temporary") as server:
        yield server


@pytest.fixture
def alice(server):
    return Agent(server.client, "alice")


@pytest.fixture
def bob(server):
    return Agent(server.client, "bob")
