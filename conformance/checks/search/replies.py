"""What the reply to a search holds, and in what order."""

from dataclasses import dataclass

import pytest

from conformance.checks.search.results import await_indexed, expect_only
from conformance.client.agent import Agent
from conformance.client.doc import Doc
from conformance.client.expect import expect
from conformance.client.http import Params
from conformance.client.observe import expect_offered
from conformance.client.recall import hits, scoped
from conformance.client.things import Memory
from conformance.model.runtimes import (
    MEMORY,
)
from conformance.world.world import World


@dataclass(frozen=True)
class Equals:
    """Five memories that a word matches equally well, between issues that have no label."""

    word: str
    memories: list[Memory]
    unlabelled: list[Memory]

    def query(self, label: str = MEMORY) -> str:
        return scoped(self.memories[0].repo, f"{self.word} label:{label}")


@pytest.fixture
def equals(world: World, alice: Agent) -> Equals:
    def make() -> Equals:
        repo, scene = alice.create_repo(), Equals(world.word(), [], [])
        for _ in range(5):
            scene.memories.append(alice.remember(repo, f"Equally {scene.word}", labels=[MEMORY]))
            scene.unlabelled.append(alice.remember(repo, f"Filtered {scene.word}"))
        await_indexed(world, alice, scene.word, *scene.memories, *scene.unlabelled)
        return scene

    return world.shared("equals", make)


@pytest.mark.requirement("SEARCH-017")
def test_debug_says_that_words_matched(alice: Agent, equals: Equals) -> None:
    found = hits(alice, scoped(equals.memories[0].repo, equals.word), debug="true")

    expect_only(found, *equals.memories, *equals.unlabelled)
    for hit in found:
        expect("debug", hit.doc("debug")).satisfies("to report a match by words", _is_lexical)


@pytest.mark.requirement("SEARCH-019")
def test_pages_hold_each_hit_once(world: World, alice: Agent, equals: Equals) -> None:
    def paged() -> None:
        pages = [hits(alice, equals.query(), per_page=2, page=page) for page in (1, 2, 3, 4)]
        expect("the sizes of the pages", [len(page) for page in pages]).equals([2, 2, 1, 0])
        expect_only([hit for page in pages for hit in page], *equals.memories)

    world.eventually(paged)  # Vectors that arrive late may reorder the hits between two pages.


@pytest.mark.requirement("SEARCH-020", "SEARCH-903")
def test_the_total_spans_the_pages(alice: Agent, equals: Equals) -> None:
    for label, page, total in ((MEMORY, 1, 5), (MEMORY, 3, 5), ("absent", 1, 0)):
        params: Params = {"q": equals.query(label), "per_page": 2, "page": page}
        reply = alice.http.get("/search/issues", params=params)

        expect_offered("SEARCH-903", reply.doc(), {"total_count": total})
        expect("incomplete_results", reply.doc().flag("incomplete_results")).equals(False)


@pytest.mark.requirement("SEARCH-031")
def test_a_query_is_required(alice: Agent) -> None:
    alice.http.get("/search/issues").expect(422)
    alice.http.get("/search/issues", params={"q": ""}).expect(422)


def _is_lexical(debug: Doc) -> bool:
    rank = debug.get("lexical_rank")
    ranked = isinstance(rank, int | float) and rank > 0
    return ranked or debug.get("search_path") in ("hybrid", "lexical_only")
