"""Writing, changing and removing comments."""

from functools import partial

import pytest

from conformance.checks.clock import next_second
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.client.things import Comment, Memory
from conformance.model.texts import long_text
from conformance.world.world import World


@pytest.mark.requirement("COMMENTS-001")
def test_a_comment_is_returned_and_stored(world: World, alice: Agent) -> None:
    session = _session(world)

    created = Comment.of(session.repo, _post(alice, session, "role: user\n---\nHello").doc())

    expect("the body", created.body).equals("role: user\n---\nHello")
    expect("the comments", alice.comments(session)).equals([created])
    expect("the issue", alice.read(session)).equals(session)


@pytest.mark.requirement("COMMENTS-007")
def test_a_huge_message_is_never_cut(world: World, alice: Agent) -> None:
    session, text = _session(world), long_text(300_000)

    reply = _post(alice, session, text)

    if reply.ok:
        _expect_only_comment(alice, session, text)
    else:
        reply.expect_refusal()
        expect("the comments after a refusal", alice.comments(session)).equals([])


@pytest.mark.requirement("COMMENTS-008")
def test_simultaneous_comments_are_all_kept(world: World, alice: Agent) -> None:
    session = _session(world)
    bodies = [f"Progress {n // 2}" for n in range(world.effort(smoke=8, standard=8, deep=32))]

    replies = world.at_once([partial(_post, alice, session, body) for body in bodies])

    ids = [reply.doc().number("id") for reply in replies]
    stored = [(comment.id, comment.body) for comment in alice.comments(session)]
    expect("the ids", ids).holds_exactly(set(ids))
    expect("the comments", stored).holds_exactly(zip(ids, bodies, strict=True))


@pytest.mark.requirement("COMMENTS-016")
def test_replies_are_listed(world: World, alice: Agent) -> None:
    session = _session(world)
    question, aside = alice.comment(session, "Which region?"), alice.comment(session, "An aside")

    answer = _post(alice, session, "Frankfurt", in_reply_to=question.id).doc()
    _post(alice, session, "Thanks", in_reply_to=answer.number("id")).expect_ok()

    for params in ({}, {"threaded": "true"}):
        comments = alice.http.get(f"{session.path}/comments", params=params).docs()
        expect("the comments", pluck(comments, "body")).holds_exactly(
            [question.body, aside.body, "Frankfurt", "Thanks"]
        )


@pytest.mark.requirement("COMMENTS-018")
def test_an_empty_comment_is_refused(world: World, alice: Agent) -> None:
    session = _session(world)

    for sent in ({}, {"body": ""}):
        alice.http.post(f"{session.path}/comments", json=sent).expect(422)

    path = f"{session.repo.path}/issues/{session.number + 1}/comments"
    alice.http.post(path, json={"body": "Too early"}).expect(404)

    for issue in (session, _session(world)):
        expect("the comments", alice.comments(issue)).equals([])


@pytest.mark.requirement("COMMENTS-019")
def test_a_comment_updates_its_issue(world: World, alice: Agent) -> None:
    session = _session(world)
    before = alice.http.get(session.path).doc().time("updated_at")
    next_second()

    alice.comment(session, "A new turn")

    after = alice.http.get(session.path).doc().time("updated_at")
    expect("updated_at", after).satisfies(f"to be after {before}", lambda time: time > before)


@pytest.mark.requirement("COMMENTS-021")
def test_statuses_are_githubs(world: World, alice: Agent) -> None:
    session = _session(world)

    comment = Comment.of(session.repo, _post(alice, session, "Draft").expect(201).doc())

    alice.http.patch(comment.path, json={"body": "Final"}).expect(200)
    alice.http.delete(comment.path).expect(204)


def _session(world: World) -> Memory:
    return world.agent("alice").remember(world.commons(), "A session", "type: conversation")


def _post(agent: Agent, issue: Memory, body: str, **fields: object) -> Reply:
    return agent.http.post(f"{issue.path}/comments", json={"body": body, **fields})


def _expect_only_comment(agent: Agent, issue: Memory, text: str) -> None:
    comments = agent.comments(issue)
    expect("the number of comments", len(comments)).equals(1)
    expect("the body stored", comments[0].body).equals(text)
