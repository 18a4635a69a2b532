"""Pinned comments. Their author pins them, since some backends let nobody else."""

import pytest

from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.things import Comment, Memory, Repo
from conformance.client.workspace import is_pinned
from conformance.errors import Unsupported
from conformance.world.world import World


def _discussion(author: Agent, repo: Repo) -> tuple[Memory, Comment]:
    """An issue, and the middle one of its three comments."""
    memory = author.remember(repo, "Plan the release")
    comments = [author.comment(memory, text) for text in ("Monday?", "Tuesday.", "Agreed")]
    return memory, comments[1]


def _pinned(agent: Agent, memory: Memory) -> list[int]:
    return [
        it.number("id") for it in agent.http.get_all(f"{memory.path}/comments") if is_pinned(it)
    ]


@pytest.mark.requirement("WORKSPACE-014")
def test_a_pin_lasts_until_it_is_removed(world: World, alice: Agent) -> None:
    memory, comment = _discussion(alice, world.commons())

    reply = alice.http.put(f"{comment.path}/pin")
    if reply.unrouted:
        raise Unsupported("the backend has no route to pin a comment")
    reply.expect_ok()
    expect("the pinned comments", _pinned(alice, memory)).equals([comment.id])
    expect("whether it is pinned", is_pinned(alice.http.get(comment.path).doc())).equals(True)

    alice.http.delete(f"{comment.path}/pin").expect_ok()
    expect("the pinned comments after unpinning", _pinned(alice, memory)).equals([])


@pytest.mark.requirement("WORKSPACE-015")
def test_pinning_twice_leaves_a_comment_pinned_and_as_it_was(world: World, alice: Agent) -> None:
    memory, comment = _discussion(alice, world.commons())
    before = alice.comments(memory)

    for _ in range(2):
        answer = alice.http.put(f"{comment.path}/pin").expect(200).doc()
        expect("whether the answer is pinned", is_pinned(answer)).equals(True)

    expect("the comments", alice.comments(memory)).equals(before)
