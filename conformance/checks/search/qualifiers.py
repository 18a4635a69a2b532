"""Qualifiers, which filter the hits."""

import pytest

from conformance.checks.search.results import await_indexed, expect_only
from conformance.client.agent import Agent
from conformance.client.recall import hits, scoped
from conformance.client.things import Memory, Repo
from conformance.errors import setting_up
from conformance.model.runtimes import (
    MEMORY,
)
from conformance.world.world import World


@pytest.mark.requirement("SEARCH-009")
def test_repo_confines_a_search(world: World, alice: Agent) -> None:
    repo, word = alice.create_repo(), world.word()
    longer_name = alice.create_repo(name=f"{repo.name}-archive")
    here = alice.remember(repo, f"Here {word}")
    there = alice.remember(longer_name, f"There {word}", f"Copied from {repo.full_name}")
    await_indexed(world, alice, word, here, there)

    for memory in (here, there):
        expect_only(hits(alice, scoped(memory.repo, word)), memory)
    expect_only(hits(alice, scoped(alice.create_repo(), word)))


@pytest.mark.requirement("SEARCH-010")
def test_label_confines_a_search(world: World, alice: Agent) -> None:
    repo, word = alice.create_repo(), world.word()
    plain = alice.remember(repo, word, labels=[MEMORY])
    topical = alice.remember(repo, word, labels=[MEMORY, "topic:api"])
    spaced = alice.remember(repo, word, labels=["needs review", "topic:api"])
    longer = alice.remember(repo, word, labels=["type:memory-draft", "needs"])
    unlabelled = alice.remember(repo, word, "label:type:memory topic:api needs review")
    await_indexed(world, alice, word, plain, topical, spaced, longer, unlabelled)

    for qualifiers, wanted in {
        "label:type:memory": [plain, topical],
        'label:"type:memory"': [plain, topical],
        'label:"needs review"': [spaced],
        "label:type:memory label:topic:api": [topical],
        "label:topic:absent": [],
    }.items():
        _await_only(world, alice, repo, f"{word} {qualifiers}", *wanted)


@pytest.mark.requirement("SEARCH-011")
def test_state_follows_closing_and_reopening(world: World, alice: Agent) -> None:
    repo, word = alice.create_repo(), world.word()
    steady, changing = alice.remember(repo, f"Steady {word}"), alice.remember(repo, f"Other {word}")
    _await_only(world, alice, repo, f"{word} state:open", steady, changing)

    alice.forget(changing)
    _await_only(world, alice, repo, f"{word} state:open", steady)
    _await_only(world, alice, repo, f"{word} state:closed", changing)
    _await_only(world, alice, repo, word, steady, changing)

    alice.edit(changing, state="open")
    _await_only(world, alice, repo, f"{word} state:open", steady, changing)
    _await_only(world, alice, repo, f"{word} state:closed")


@pytest.mark.requirement("SEARCH-018")
def test_label_follows_relabelling(world: World, alice: Agent) -> None:
    repo, word = alice.create_repo(), world.word()
    memory = alice.remember(repo, word, labels=["kind:lesson"])
    alice.create_labels(repo, "kind:skill")
    with setting_up("SEARCH-010"):
        _await_only(world, alice, repo, f"{word} label:kind:lesson", memory)

    alice.edit(memory, labels=["kind:skill"])

    _await_only(world, alice, repo, f"{word} label:kind:skill", memory)
    _await_only(world, alice, repo, f"{word} label:kind:lesson")


def _await_only(world: World, agent: Agent, repo: Repo, text: str, *wanted: Memory) -> None:
    world.eventually(lambda: expect_only(hits(agent, scoped(repo, text)), *wanted))
