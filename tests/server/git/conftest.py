from base64 import b64encode

import pytest

from tests.server.agents import Agent
from tests.server.git.program import Git


class Remote:
    """One agent's view of one repository on the real server. Calls return whatever came back."""

    def __init__(self, server, agent, name):
        self.origin, self.agent, self.name = server.url, agent, name
        self.login, self.token = agent.login, agent.token

    def git_url(self, suffix=".git"):
        return f"{self.origin}/{self.name}{suffix}".replace("://", f"://x:{self.token}@")

    def get(self, path, accept="*/*"):
        return self.agent.request("GET", f"/repos/{self.name}{path}", headers={"Accept": accept})

    def follow(self, url):
        return self.agent.request("GET", url)

    def call(self, method, path, /, **body):
        return self.agent.request(method, f"/repos/{self.name}{path}", json=body)

    def write(self, path, text, **fields):
        content = b64encode(text.encode()).decode()
        return self.call("PUT", f"/contents/{path}", message="Write", content=content, **fields)

    def rpc(self, service, body, headers=None):
        url = f"{self.origin}/{self.name}.git/{service}"
        return self.agent.request("POST", url, content=body, headers=headers)

    def share(self, other, permission):
        self.agent.share(other.agent, permission)


@pytest.fixture
def remote(server):
    owner = Agent(server.client, "owner")
    return Remote(server, owner, owner.repo)


@pytest.fixture
def guest(server, remote):
    """Someone with no access to `remote` yet."""
    return Remote(server, Agent(server.client, "guest"), remote.name)


@pytest.fixture
def git(tmp_path):
    return Git(tmp_path)


@pytest.fixture
def work(git, remote):
    """A clone of the still empty `remote`."""
    return git.clone(remote.git_url(), "work")
