"""For each protocol, an attempt at every level that it can tell apart."""

from collections.abc import Iterator
from typing import Protocol

from conformance.client.agent import Agent
from conformance.client.git import Clone, Git
from conformance.client.git_program import Outcome
from conformance.client.reply import Reply
from conformance.client.things import Repo
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World

Attempts = Iterator[tuple[Level, bool]]  # The level that it needs, and whether it was allowed.


class Gauge(Protocol):
    def attempts(self, agent: Agent, repo: Repo) -> Attempts: ...


class RestGauge:
    def __init__(self, world: World, repo: Repo) -> None:
        self._number = world.agent("alice").remember(repo, "A memory").number

    def attempts(self, agent: Agent, repo: Repo) -> Attempts:
        path, text = f"{repo.path}/issues/{self._number}", agent.fresh_name()
        yield Level.READ, _allowed(agent.http.get(path))
        yield Level.WRITE, _allowed(agent.http.patch(path, json={"title": text}))
        yield Level.ADMIN, _allowed(agent.http.patch(repo.path, json={"description": text}))


class GraphqlGauge:
    _READ = """query($owner: String!, $name: String!, $number: Int!) {
        repository(owner: $owner, name: $name) { issue(number: $number) { id title } }
    }"""
    _WRITE = """mutation($id: ID!, $title: String!) {
        updateIssue(input: {id: $id, title: $title}) { issue { id } }
    }"""

    def __init__(self, world: World, repo: Repo) -> None:
        self._url = world.target.graphql_url
        self._owner = world.agent("alice")
        self._memory = self._owner.remember(repo, "A memory")
        with setting_up("GRAPHQL-001"):
            self._id = self._issue(self._owner, repo).doc().text("data.repository.issue.id")

    def attempts(self, agent: Agent, repo: Repo) -> Attempts:
        seen = self._issue(agent, repo)
        yield Level.READ, _allowed(seen) and self._id in seen.text
        title = agent.fresh_name()
        variables = {"id": self._id, "title": title}
        _allowed(agent.http.post(self._url, json={"query": self._WRITE, "variables": variables}))
        yield Level.WRITE, title in self._issue(self._owner, repo).text

    def _issue(self, agent: Agent, repo: Repo) -> Reply:
        variables = {"owner": repo.owner, "name": repo.name, "number": self._memory.number}
        return agent.http.post(self._url, json={"query": self._READ, "variables": variables})


class GitGauge:
    def __init__(self, world: World, repo: Repo) -> None:
        self._world = world
        self._gits: dict[str, tuple[Git, Clone]] = {}

    def attempts(self, agent: Agent, repo: Repo) -> Attempts:
        if agent.login not in self._gits:
            git = Git(self._world, agent)
            self._gits[agent.login] = git, git.start(repo)
            self._gits[agent.login][1].commit({"notes.md": agent.login})
        git, clone = self._gits[agent.login]
        yield Level.READ, _went_through(git.try_ls_remote(repo))
        branch = f"HEAD:refs/heads/{agent.fresh_name()}"
        yield Level.WRITE, _went_through(clone.try_remote("push", git.url(repo), branch))


def _allowed(reply: Reply) -> bool:
    """A crash is neither allowing nor refusing."""
    return reply.ok or not reply.expect_refusal()


def _went_through(outcome: Outcome) -> bool:
    return outcome.ok or not outcome.expect_refusal()
