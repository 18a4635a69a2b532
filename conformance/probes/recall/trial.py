"""Stores labelled memories on a backend, and sees where its search ranks the right ones."""

from dataclasses import dataclass

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.recall import hits, recall_query, store
from conformance.client.things import Repo
from conformance.errors import setting_up
from conformance.model.ranking import Rank, rank_of
from conformance.probes.recall.labelled import Case
from conformance.world.world import World

DEPTH = 10  # Hits read per query. An answer below them counts as missed.


@dataclass(frozen=True)
class Trial:
    agent: Agent
    repo: Repo
    numbers: dict[str, int]  # By the memory's text.

    @classmethod
    def prepare(cls, world: World, agent: Agent, memories: list[str]) -> "Trial":
        """Returns once the last of the memories can be found by its words."""
        name = f"a trial of {len(memories)}"
        return cls(agent, *world.shared(name, lambda: cls._stored(world, agent, memories)))

    @staticmethod
    def _stored(world: World, agent: Agent, memories: list[str]) -> tuple[Repo, dict[str, int]]:
        repo, word = agent.create_repo(), world.word()
        numbers = {text: store(agent, repo, text).number for text in memories}
        marker = agent.remember(repo, word)  # It has no label, so recall never returns it.
        with setting_up("SEARCH-001"):
            world.eventually(
                lambda: expect("the hits", [m.number for m in agent.search(repo, word)]).contains(
                    marker.number
                )
            )
        return repo, numbers

    def ranks(self, cases: list[Case]) -> list[Rank]:
        return [rank_of(self.numbers[case.answer], self._recall(case.query)) for case in cases]

    def _recall(self, prompt: str) -> list[int]:
        found = hits(self.agent, recall_query(self.repo, prompt), per_page=DEPTH)
        return pluck(found[:DEPTH], "number")
