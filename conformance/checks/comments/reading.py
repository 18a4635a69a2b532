"""Listing, ordering and counting comments."""

import pytest

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.things import Comment, Memory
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


@pytest.mark.requirement("COMMENTS-003")
def test_a_transcript_keeps_its_order(world: World, alice: Agent) -> None:
    session = alice.remember(world.commons(), "A session")
    size = world.effort(smoke=3, standard=3, deep=10)
    turns = [f"Turn {n}" for n in world.random.sample(range(100), 3 * size + 2)]

    for turn in turns:
        alice.comment(session, turn)

    paged = [b for page in (1, 2, 3, 4) for b in _bodies(alice, session, per_page=size, page=page)]
    expect("the turns, from page to page", paged).equals(turns)


@pytest.mark.requirement("COMMENTS-012")
def test_a_comment_is_read_by_id(world: World, alice: Agent) -> None:
    session, other = alice.remember(world.commons(), "A session"), alice.create_repo()

    for comment in [alice.comment(session, body) for body in ("Hello", "Goodbye")]:
        read = Comment.of(session.repo, alice.http.get(comment.path).doc())

        expect("the comment", read).equals(comment)
        alice.http.get(f"{other.path}/issues/comments/{comment.id}").expect(404)


@pytest.mark.requirement("COMMENTS-020")
def test_a_repository_lists_all_its_comments(world: World, alice: Agent) -> None:
    repo = alice.create_repo()
    first, second = alice.remember(repo, "A session"), alice.remember(repo, "Another")
    alice.comment(alice.remember(world.commons(), "Elsewhere"), "Said elsewhere")
    ids = [alice.comment(issue, "A turn").id for issue in (second, first, second)]

    comments = alice.http.get(f"{repo.path}/issues/comments").docs()

    expect("the ids", pluck(comments, "id")).equals(ids)


def _bodies(agent: Agent, issue: Memory, **params: str | int) -> list[str]:
    return pluck(agent.http.get(f"{issue.path}/comments", params=params).docs(), "body")
