"""For each protocol, an attempt at every level that it can tell apart."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol

from conformance.checks.graphql.subjects import about_repo, issue_id, mutation, naming
from conformance.client.agent import Agent
from conformance.client.git import Clone, Git
from conformance.client.git_program import Outcome
from conformance.client.graphql import Graph
from conformance.client.reply import Reply
from conformance.client.things import Repo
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
    def __init__(self, world: World, repo: Repo) -> None:
        self._owner = world.agent("alice")
        self._memory = self._owner.remember(repo, "A memory")
        self._id = issue_id(Graph(self._owner.http), self._memory)

    def attempts(self, agent: Agent, repo: Repo) -> Attempts:
        graph, title = Graph(agent.http), agent.fresh_name()
        lookup = about_repo(f"issue(number: {self._memory.number}) {{ id }}")
        seen = graph.attempt(lookup, **naming(repo)).reply
        yield Level.READ, _allowed(seen) and self._id in seen.text
        edit = graph.attempt(mutation("updateIssue"), input={"id": self._id, "title": title})
        _allowed(edit.reply)
        yield Level.WRITE, self._owner.read(replace(self._memory, repo=repo)).title == title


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
