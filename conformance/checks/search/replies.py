"""What the reply to a search holds, and in what order."""

import pytest

from conformance.checks.search.results import await_indexed, expect_only
from conformance.client.agent import Agent
from conformance.client.doc import Doc
from conformance.client.expect import expect
from conformance.client.observe import expect_offered
from conformance.client.recall import hits, scoped, store
from conformance.model.runtimes import (
    MEMORY,
)
from conformance.world.world import World


@pytest.mark.requirement("SEARCH-017")
def test_debug_says_that_words_matched(world: World, alice: Agent) -> None:
    repo, word = alice.create_repo(), world.word()
    memories = [store(alice, repo, f"{verb} {word}") for verb in ("Start", "Stop")]
    await_indexed(world, alice, word, *memories)

    found = hits(alice, scoped(repo, word), debug="true")

    expect_only(found, *memories)
    for hit in found:
        expect("debug", hit.doc("debug")).satisfies("to report a match by words", _is_lexical)


@pytest.mark.requirement("SEARCH-019")
def test_pages_hold_each_hit_once(world: World, alice: Agent) -> None:
    repo, word = alice.create_repo(), world.word()
    memories = []
    for _ in range(5):
        memories.append(alice.remember(repo, f"Equally {word}", labels=[MEMORY]))
        last = alice.remember(repo, f"Filtered {word}")
    await_indexed(world, alice, word, *memories, last)
    query = scoped(repo, f"{word} label:{MEMORY}")

    def paged() -> None:
        pages = [hits(alice, query, per_page=2, page=page) for page in (1, 2, 3, 4)]
        expect("the sizes of the pages", [len(page) for page in pages]).equals([2, 2, 1, 0])
        expect_only([hit for page in pages for hit in page], *memories)

    world.eventually(paged)  # Vectors that arrive late may reorder the hits between two pages.


@pytest.mark.requirement("SEARCH-020", "SEARCH-903")
def test_the_total_spans_the_pages(world: World, alice: Agent) -> None:
    repo, word = alice.create_repo(), world.word()
    memories = [alice.remember(repo, word, labels=labels) for labels in [[MEMORY]] * 3 + [[]]]
    await_indexed(world, alice, word, *memories)

    for label, page, total in ((MEMORY, 1, 3), (MEMORY, 2, 3), ("absent", 1, 0)):
        query = scoped(repo, f"{word} label:{label}")
        reply = alice.http.get("/search/issues", params={"q": query, "per_page": 2, "page": page})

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
