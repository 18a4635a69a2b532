"""Demands on what a search returns.

A search by vectors also returns issues that match no word, so words can only be judged by rank:
use `expect_first`. Qualifiers filter on every backend: use `expect_only`.
"""

from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.recall import hits, scoped
from conformance.client.things import Memory
from conformance.errors import setting_up
from conformance.world.world import World


def expect_only(found: list[Doc], *wanted: Memory) -> None:
    expect("the hits", _named(found)).holds_exactly(map(_name, wanted))


def expect_first(found: list[Doc], *wanted: Memory) -> None:
    """`wanted` lead, in any order among themselves."""
    leading = _named(found[: len(wanted)])
    expect("the first hits", leading).holds_exactly(map(_name, wanted))


def expect_absent(found: list[Doc], *unwanted: Memory) -> None:
    expect("the hits", _named(found)).lacks(*map(_name, unwanted))


@setting_up("SEARCH-001")
def await_indexed(world: World, agent: Agent, word: str, *memories: Memory) -> None:
    """Wait until `word` finds each of `memories`, so that its later absence means something."""

    def all_found() -> None:
        for repo in dict.fromkeys(memory.repo for memory in memories):
            found = pluck(hits(agent, scoped(repo, word), per_page=100), "number")
            expect("the hits", found).contains(*(m.number for m in memories if m.repo == repo))

    world.eventually(all_found)


def _name(memory: Memory) -> str:
    return f"#{memory.number} {memory.title}"


def _named(found: list[Doc]) -> list[str]:
    """Numbers repeat between repositories, so a check gives its decoys titles of their own."""
    return [f"#{hit.number('number')} {hit.text('title')}" for hit in found]
