"""The session's embedded server, with two workers, and an agent on it."""

import httpx
import pytest

from tests.server.agents import Agent


@pytest.fixture
def http(clawmem_server):
    """Each request has its own connection, so that both workers get some."""
    limits = httpx.Limits(max_keepalive_connections=0)
    options = {"trust_env": False, "verify": False, "timeout": 30, "limits": limits}
    with httpx.Client(base_url=clawmem_server.url, **options) as client:
        yield client


@pytest.fixture
def alice(http):
    return Agent(http, "alice")
