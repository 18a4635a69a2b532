"""Listing, ordering and counting comments."""

from functools import partial

import pytest

from conformance.checks.clock import moment_after, next_second
from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.recall import hits, scoped
from conformance.client.sharing import share
from conformance.client.things import Comment, Memory
from conformance.errors import setting_up
from conformance.model.levels import Level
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
    session = alice.remember(alice.create_repo(), "A session")
    turns = [f"Turn {n}" for n in world.random.sample(range(100), 35)]

    for turn in turns:
        alice.comment(session, turn)

    paged = [b for page in (1, 2, 3, 4) for b in _bodies(alice, session, per_page=10, page=page)]
    expect("the turns, ten to a page", paged).equals(turns)


@pytest.mark.requirement("COMMENTS-004")
def test_a_comment_is_signed_and_dated(alice: Agent, bob: Agent) -> None:
    repo = alice.create_repo()
    share(repo, by=alice, to=bob, level=Level.WRITE)
    task = alice.remember(repo, "A task")
    for author in (bob, alice):
        author.comment(task, f"By {author.login}")
    opened = alice.http.get(task.path).doc().time("created_at")

    comments = alice.http.get(f"{task.path}/comments").docs()

    expect("the signatures", [(c["body"], c.at("user.login")) for c in comments]).holds_exactly(
        (f"By {author.login}", author.login) for author in (bob, alice)
    )
    for comment in comments:
        times = [opened, comment.time("created_at"), comment.time("updated_at")]
        expect("the issue's creation, the comment's and its update", times).equals(sorted(times))


@pytest.mark.requirement("COMMENTS-012")
def test_a_comment_is_read_by_id(alice: Agent) -> None:
    session, other = alice.remember(alice.create_repo(), "A session"), alice.create_repo()

    for comment in [alice.comment(session, body) for body in ("Hello", "Goodbye")]:
        read = Comment.of(session.repo, alice.http.get(comment.path).doc())

        expect("the comment", read).equals(comment)
        alice.http.get(f"{other.path}/issues/comments/{comment.id}").expect(404)


@pytest.mark.requirement("COMMENTS-013")
def test_an_issue_counts_its_comments(world: World, alice: Agent) -> None:
    word = world.word()
    session = alice.remember(alice.create_repo(), word)
    expect("the count at first", alice.http.get(session.path).doc().number("comments")).equals(0)
    dropped, edited, _ = world.at_once([partial(alice.comment, session, "A turn")] * 3)
    with setting_up("COMMENTS-010"):
        alice.http.patch(edited.path, json={"body": "Reworded"}).expect_ok()
    with setting_up("COMMENTS-011"):
        alice.http.delete(dropped.path).expect_ok()

    def expect_two(source: str, issues: list[Doc]) -> None:
        expect(f"the count in {source}", pluck(issues, "comments")).equals([2])

    expect_two("an edit's reply", [alice.http.patch(session.path, json={"body": "Done"}).doc()])
    expect_two("the issue", [alice.http.get(session.path).doc()])
    expect_two("the list", alice.issues(session.repo))
    alice.search(session.repo, word)  # A backend without search is told that, and not this.
    world.eventually(lambda: expect_two("a search", hits(alice, scoped(session.repo, word))))


@pytest.mark.requirement("COMMENTS-014")
def test_since_selects_by_last_update(alice: Agent) -> None:
    session = alice.remember(alice.create_repo(), "A session")
    edited = alice.comment(session, "Draft")
    with setting_up("COMMENTS-001"):
        untouched = alice.http.post(f"{session.path}/comments", json={"body": "Old"}).doc()
    since = moment_after(untouched.time("updated_at"))
    _reword(alice, edited, "Edited")
    alice.comment(session, "New")

    expect("the comments", _bodies(alice, session, since=since)).holds_exactly(["Edited", "New"])


@pytest.mark.requirement("COMMENTS-015")
def test_comments_sort_by_time(alice: Agent) -> None:
    session = alice.remember(alice.create_repo(), "A session")
    older = alice.comment(session, "Draft")
    next_second()
    alice.comment(session, "Newer")
    next_second()
    _reword(alice, older, "Older")

    for sort, ascending in (("created", ["Older", "Newer"]), ("updated", ["Newer", "Older"])):
        for direction, wanted in (("asc", ascending), ("desc", ascending[::-1])):
            order = partial(_bodies, alice, session, sort=sort, direction=direction)
            expect(f"the order by {sort}, {direction}", order()).equals(wanted)
            expect("a first page of one", order(per_page=1, page=1)).equals(wanted[:1])


@pytest.mark.requirement("COMMENTS-020")
def test_a_repository_lists_all_its_comments(alice: Agent) -> None:
    repo = alice.create_repo()
    first, second = alice.remember(repo, "A session"), alice.remember(repo, "Another")
    alice.comment(alice.remember(alice.create_repo(), "Elsewhere"), "Said elsewhere")
    ids = [alice.comment(issue, "A turn").id for issue in (second, first, second)]

    comments = alice.http.get(f"{repo.path}/issues/comments").docs()

    expect("the ids", pluck(comments, "id")).equals(ids)


def _bodies(agent: Agent, issue: Memory, **params: str | int) -> list[str]:
    return pluck(agent.http.get(f"{issue.path}/comments", params=params).docs(), "body")


@setting_up("COMMENTS-010")
def _reword(agent: Agent, comment: Comment, body: str) -> None:
    agent.http.patch(comment.path, json={"body": body}).expect_ok()
