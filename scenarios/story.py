"""Casts the run's accounts in a story's roles, and supplies what they learn."""

from dataclasses import dataclass

from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.sharing import Org
from conformance.client.things import Memory, Repo
from conformance.model.levels import Level
from conformance.model.runtimes import MCP, Note, Runtime
from conformance.world.world import World

from .assistant import Assistant


@dataclass(frozen=True)
class Fact(Note):
    """A note, and the one word that only it holds."""

    cue: str = ""


class Story:
    def __init__(self, world: World) -> None:
        self._world = world
        self._members = iter(("bob", "carol"))
        self._first_filed: dict[Repo, int] = {}
        self.step = world.step

    def owner(self, role: str, runtime: Runtime = MCP) -> Assistant:
        """The one who owns the organizations."""
        return self._assistant(self._world.agent("alice", called=role), runtime)

    def member(self, role: str, runtime: Runtime = MCP) -> Assistant:
        """The next of two who belong to every organization."""
        return self._assistant(self._world.agent(next(self._members), called=role), runtime)

    def guest(self, role: str, runtime: Runtime = MCP) -> Assistant:
        """One who belongs to no organization, and may be invited to a repository."""
        return self._assistant(self._world.agent("dave", called=role), runtime)

    def outsider(self) -> Assistant:
        return self._assistant(self._world.agent("stranger", called="outsider"), MCP)

    def recruit(self, role: str, org: Org) -> Assistant:
        """One who has yet to join `org`, and may leave it again."""
        return self._assistant(self._world.outsider_to(org, called=role), MCP)

    def home(self, owner: Assistant) -> Repo:
        """The owner's private repository, which earlier stories may have used too."""
        return self._world.borrowed("a home of stories", owner.create_repo)

    def team(self, repo: Repo, level: Level, *members: Assistant) -> None:
        self._world.team_of(self._world.org(), *members).grant(repo, level)

    def sentence(self) -> str:
        return str(self._world.fake.sentence())

    def fact(self, kind: str = "core-fact", *topics: str, citing: str = "") -> Fact:
        cue = self._world.word()
        return Fact(f"{self.sentence()} Ask about {cue} first. {citing}".strip(), kind, topics, cue)

    def recalls(self, assistant: Assistant, fact: Fact, memory: Memory) -> None:
        """The fact's cue brings back `memory`, with its text, once search has caught up."""

        def attempt() -> None:
            found = {hit.number: hit.body for hit in assistant.recall(memory.repo, fact.cue)}
            expect(f"what {assistant.http.actor} recalls", list(found)).contains(memory.number)
            expect("the recalled text", found[memory.number]).contains(fact.detail)

        self._world.eventually(attempt)

    def no_longer_recalls(self, assistant: Assistant, fact: Fact, memory: Memory) -> None:
        """Search by meaning may return any open memory, but never with text that it has lost."""

        def attempt() -> None:
            hits = assistant.recall(memory.repo, fact.cue)
            stale = [hit.number for hit in hits if fact.cue in hit.body]
            expect(f"what {assistant.http.actor} recalls", stale).lacks(memory.number)

        self._world.eventually(attempt)

    def _assistant(self, agent: Agent, runtime: Runtime) -> Assistant:
        account = agent.login, agent.http, agent.fresh_name
        return Assistant(*account, runtime, self._first_filed, speaks_github=agent.speaks_github)
