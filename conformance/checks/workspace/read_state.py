"""How far each user has read."""

import pytest

from conformance.checks.workspace.rooms import two_issues
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, the_one
from conformance.client.things import Memory
from conformance.client.workspace import mark_read, user_id
from conformance.errors import setting_up


def _last_read(agent: Agent, memory: Memory) -> object:
    """Nothing read may be 0 or null."""
    return agent.http.get(f"{memory.path}/read-state").doc().get("last_read_comment_id") or None


def _unread(agent: Agent, memory: Memory) -> int:
    return agent.http.get(f"{memory.path}/unread-count").doc().number("unread_count")


@pytest.mark.requirement("WORKSPACE-010")
def test_a_mark_is_kept_and_moves_on(alice: Agent) -> None:
    here, _ = two_issues(alice)

    for comment in [alice.comment(here, text) for text in ("First", "Second", "Third")][:2]:
        mark_read(alice, here, comment)

        expect("the last comment read", _last_read(alice, here)).equals(comment.id)


@pytest.mark.requirement("WORKSPACE-011")
def test_a_mark_is_one_users_at_one_issue(alice: Agent, bob: Agent, carol: Agent) -> None:
    here, elsewhere = two_issues(alice, bob, carol)
    first, second = alice.comment(here, "First"), alice.comment(here, "Second")
    mark_read(bob, here, first)
    with setting_up("WORKSPACE-010"):
        expect("the last comment read", _last_read(bob, here)).equals(first.id)

    mark_read(carol, here, second)

    expect("bob's mark, after carol has read on", _last_read(bob, here)).equals(first.id)
    expect("bob's mark at another issue", _last_read(bob, elsewhere)).equals(None)


@pytest.mark.requirement("WORKSPACE-012")
def test_the_unread_count_is_of_the_comments_past_the_mark(alice: Agent, bob: Agent) -> None:
    # Alice writes them all, since backends may differ on whether one's own comments count.
    here, elsewhere = two_issues(alice, bob)
    first = alice.comment(here, "First")
    alice.comment(elsewhere, "Unrelated")
    second = alice.comment(here, "Second")
    expect("the unread count at first", _unread(bob, here)).equals(2)

    for comment, left in ((first, 1), (second, 0)):
        mark_read(bob, here, comment)
        expect("the unread count", _unread(bob, here)).equals(left)

    alice.comment(here, "Third")
    expect("the unread count after a new comment", _unread(bob, here)).equals(1)


@pytest.mark.requirement("WORKSPACE-013")
def test_everyones_marks_are_listed(alice: Agent, bob: Agent) -> None:
    here, _ = two_issues(alice, bob)
    marks = [(bob, alice.comment(here, "First")), (alice, alice.comment(here, "Second"))]
    for reader, comment in marks:
        mark_read(reader, here, comment)

    listed = alice.http.get(f"{here.path}/participants/read-state").docs()

    for reader, comment in marks:
        wanted: dict[str, object] = {"user_id": user_id(reader), "last_read_comment_id": comment.id}
        expect_fields("the entry", the_one(listed, "user_login", reader.login), wanted)
