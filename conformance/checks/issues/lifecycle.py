"""Creating, reading, closing and reopening an issue."""

from dataclasses import replace

import pytest

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.things import Memory
from conformance.world.world import World


@pytest.mark.requirement("ISSUES-001")
def test_a_new_issue_is_returned_open(world: World, alice: Agent) -> None:
    repo = world.commons()
    sent = {"title": "Deploys freeze on Fridays", "body": "Agreed after the outage."}

    created = Memory.of(repo, alice.http.post(f"{repo.path}/issues", json=sent).doc())

    expect("the title", created.title).equals(sent["title"])
    expect("the body", created.body).equals(sent["body"])
    expect("the state", created.state).equals("open")
    expect("the stored issue", alice.read(created)).equals(created)


@pytest.mark.requirement("ISSUES-002")
def test_an_issue_is_read_by_repository_and_number(world: World, alice: Agent) -> None:
    home, work = world.unshared(), world.commons()
    memories = [
        alice.remember(repo, title, f"About {title}")
        for repo, title in ((home, "tea"), (work, "deploys"), (home, "cats"))
    ]

    for memory in memories:
        read = Memory.of(memory.repo, alice.http.get(memory.path).doc())
        expect("the issue", read).equals(memory)


@pytest.mark.requirement("ISSUES-004")
def test_closing_is_not_deleting(world: World, alice: Agent) -> None:
    repo = world.commons()
    memory = alice.remember(repo, "Use the old API", "Until March.", ["type:memory"])
    other = alice.remember(repo, "Use tabs")
    comment = alice.comment(memory, "Superseded")

    alice.http.patch(memory.path, json={"state": "closed"}).expect_ok()
    reply = alice.http.patch(memory.path, json={"state": "closed"})  # Twice is harmless.

    expect("the state returned", reply.doc().text("state")).equals("closed")
    stored = Memory.of(repo, alice.http.get(memory.path).doc())
    expect("the closed issue", stored).equals(replace(memory, state="closed"))
    expect("its comments", alice.comments(memory)).equals([comment])
    expect("the other issue", alice.read(other)).equals(other)


@pytest.mark.requirement("ISSUES-010")
def test_an_unused_number_is_not_found(world: World, alice: Agent) -> None:
    repo, other = alice.create_repo(), world.commons()
    only = alice.remember(repo, "The only issue here")
    _, elsewhere = (alice.remember(other, "Kept in another repository") for _ in range(2))
    path = f"{repo.path}/issues/{elsewhere.number}"

    alice.http.get(path).expect(404)
    alice.http.patch(path, json={"title": "Misdirected"}).expect(404)

    expect("the issues", pluck(alice.issues(repo, state="all"), "title")).equals([only.title])
    expect("the other repository's issue", alice.read(elsewhere)).equals(elsewhere)


@pytest.mark.requirement("ISSUES-011")
def test_the_same_text_gets_a_new_number(world: World, alice: Agent) -> None:
    repo = world.commons()
    first, second = (alice.remember(repo, "Use tabs", "Everywhere.") for _ in range(2))
    alice.forget(second)

    third = alice.remember(repo, "Use tabs", "Everywhere.")

    numbers = [memory.number for memory in (first, second, third)]
    expect("the numbers", numbers).holds_exactly(set(numbers))
    expect("the closed issue's state", alice.read(second).state).equals("closed")


@pytest.mark.requirement("ISSUES-012")
def test_each_repository_counts_from_one(alice: Agent) -> None:
    home, work = alice.create_repo(), alice.create_repo()

    numbers = [alice.remember(repo, "A note").number for repo in (home, home, work, home)]

    expect("the numbers in two repositories", numbers).equals([1, 2, 1, 3])


@pytest.mark.requirement("ISSUES-020")
def test_reasons_have_defaults(world: World, alice: Agent) -> None:
    memory = alice.remember(world.commons(), "Migrate the queue")

    for state, reason in (("closed", "completed"), ("open", "reopened"), ("closed", "completed")):
        edited = alice.http.patch(memory.path, json={"state": state}).doc()
        expect("state_reason", edited.text("state_reason")).equals(reason)


@pytest.mark.requirement("ISSUES-022")
def test_statuses_are_githubs(world: World, alice: Agent) -> None:
    repo = world.commons()

    reply = alice.http.post(f"{repo.path}/issues", json={"title": "Use tabs"}).expect(201)

    memory = Memory.of(repo, reply.doc())
    alice.http.get(memory.path).expect(200)
    alice.http.patch(memory.path, json={"title": "Use spaces"}).expect(200)
    alice.http.get(f"{repo.path}/issues").expect(200)


@pytest.mark.requirement("ISSUES-023")
def test_a_title_is_required(alice: Agent) -> None:
    repo = alice.create_repo()

    for title in ({}, {"title": ""}):
        alice.http.post(f"{repo.path}/issues", json={"body": "Only a body", **title}).expect(422)

    expect("the issues", alice.issues(repo, state="all")).equals([])
