"""Listing, ordering and counting comments."""

import pytest

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.things import Memory
from conformance.world.world import World


@pytest.mark.requirement("COMMENTS-002")
def test_an_issue_lists_its_own_comments(alice: Agent) -> None:
    repo = alice.create_repo()
    session, neighbour = alice.remember(repo, "A session"), alice.remember(repo, "Another")
    namesake = alice.remember(alice.create_repo(), "Perhaps the same number, elsewhere")
    for other in (neighbour, namesake):
        alice.comment(other, "Said elsewhere")
    expect("the comments of a new issue", _bodies(alice, session)).equals([])

    for body in ("Hello", "Goodbye"):
        alice.comment(session, body)

    expect("the comments", _bodies(alice, session)).holds_exactly(["Hello", "Goodbye"])


@pytest.mark.requirement("COMMENTS-012")
def test_a_comment_is_read_under_its_own_repository_only(world: World, alice: Agent) -> None:
    comment = alice.comment(alice.remember(world.commons(), "A session"), "Hello")

    alice.http.get(comment.path).expect_ok()
    alice.http.get(f"{world.unshared().path}/issues/comments/{comment.id}").expect(404)


def _bodies(agent: Agent, issue: Memory, **params: str | int) -> list[str]:
    return pluck(agent.http.get(f"{issue.path}/comments", params=params).docs(), "body")
