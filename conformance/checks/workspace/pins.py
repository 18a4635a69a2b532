"""Pinned comments. Their author pins them, since some backends let nobody else."""

import pytest

from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.things import Comment, Memory, Repo
from conformance.client.workspace import is_pinned
from conformance.world.world import World


def _discussion(author: Agent, repo: Repo) -> tuple[Memory, Comment]:
    """An issue, and the middle one of its three comments."""
    memory = author.remember(repo, "Plan the release")
    comments = [author.comment(memory, text) for text in ("Monday?", "Tuesday.", "Agreed")]
    return memory, comments[1]


@pytest.mark.requirement("WORKSPACE-015")
def test_pinning_twice_leaves_a_comment_pinned_and_as_it_was(world: World, alice: Agent) -> None:
    memory, comment = _discussion(alice, world.commons())
    before = alice.comments(memory)

    for _ in range(2):
        answer = alice.http.put(f"{comment.path}/pin").expect(200).doc()
        expect("whether the answer is pinned", is_pinned(answer)).equals(True)

    expect("the comments", alice.comments(memory)).equals(before)
