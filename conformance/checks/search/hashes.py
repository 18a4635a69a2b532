"""The lookup that deduplication depends on. It may not lag, so nothing here waits."""

from collections.abc import Callable
from functools import partial

import pytest

from conformance.checks.search.results import expect_first
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.recall import hits, memory_body, store
from conformance.client.things import Repo
from conformance.errors import setting_up
from conformance.model.runtimes import (
    HERMES,
    MCP,
    MEMORY,
    Note,
    memory_hash,
)
from conformance.world.world import World

Form = Callable[[Note, str], str]

each_form = pytest.mark.parametrize(
    "form", [MCP.duplicate_query, HERMES.duplicate_query], ids=["quoted", "bare"]
)


@pytest.mark.requirement("SEARCH-002")
@each_form
def test_a_hash_is_found_at_once(world: World, alice: Agent, form: Form) -> None:
    repo = world.commons()

    for n in range(world.effort(smoke=3, standard=3, deep=25)):
        detail = f"Service {n} is owned by team {world.word()}"
        expect("the holders of a new hash", _holders(alice, repo, form, detail)).equals([])

        memory = store(alice, repo, detail)

        expect("the holders of its hash", _holders(alice, repo, form, detail)).equals(
            [memory.number]
        )


@pytest.mark.requirement("SEARCH-003")
@each_form
def test_a_lookup_follows_each_change_at_once(world: World, alice: Agent, form: Form) -> None:
    repo, old, new = world.commons(), f"Ask {world.word()}", f"Ask {world.word()}"
    memory = store(alice, repo, old)
    holders = partial(_holders, alice, repo, form)
    with setting_up("SEARCH-002"):
        expect("the holders of the hash", holders(old)).equals([memory.number])

    alice.edit(memory, body=memory_body(new))
    expect("the holders of the new hash", holders(new)).equals([memory.number])
    expect("the holders of the old hash", holders(old)).equals([])

    alice.forget(memory)
    expect("the holders after closing", holders(new)).equals([])

    alice.edit(memory, state="open")
    expect("the holders after reopening", holders(new)).equals([memory.number])


@pytest.mark.requirement("SEARCH-004")
def test_the_exact_hash_ranks_first(world: World, alice: Agent) -> None:
    repo, detail = world.commons(), f"Ask {world.word()}"
    digest = memory_hash(detail)

    def store_lookalikes(positions: range) -> None:
        for at in positions:
            near = digest[:at] + ("1" if digest[at] == "0" else "0") + digest[at + 1 :]
            alice.remember(repo, "Lookalike", memory_body(detail).replace(digest, near), [MEMORY])

    store_lookalikes(range(5))
    memory = store(alice, repo, detail)
    store_lookalikes(range(59, 64))

    for form in (MCP.duplicate_query, HERMES.duplicate_query):
        expect_first(hits(alice, form(Note(detail), repo.full_name), per_page=5), memory)


def _holders(agent: Agent, repo: Repo, form: Form, detail: str) -> list[int]:
    """As the plugins do it: search for the hash, then look for it in the body of each hit."""
    digest = memory_hash(detail)
    found = hits(agent, form(Note(detail), repo.full_name), per_page=5)
    return [hit.number("number") for hit in found if digest in hit.text("body")]
