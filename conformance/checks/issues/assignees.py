"""Who an issue is assigned to."""

import pytest

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.sharing import share
from conformance.client.things import Memory
from conformance.model.levels import Level


@pytest.mark.requirement("ISSUES-041")
def test_an_edit_replaces_the_assignees(alice: Agent, bob: Agent) -> None:
    repo = alice.create_repo()
    share(repo, by=alice, to=bob, level=Level.WRITE)
    sent = {"title": "Write the notes", "assignees": [alice.login]}

    task = Memory.of(repo, alice.http.post(f"{repo.path}/issues", json=sent).doc())

    _expect_assigned(alice, task, alice)
    for assignees in ([bob], [alice, bob], [alice], []):
        logins = [assignee.login for assignee in assignees]
        alice.http.patch(task.path, json={"assignees": logins}).expect_ok()
        _expect_assigned(alice, task, *assignees)


@pytest.mark.requirement("ISSUES-042")
def test_assignees_are_added_and_removed_singly(alice: Agent, bob: Agent) -> None:
    repo = alice.create_repo()
    share(repo, by=alice, to=bob, level=Level.WRITE)
    task, other = (alice.remember(repo, "A task", assignees=[alice.login]) for _ in range(2))
    path = f"{task.path}/assignees"

    for _ in range(2):
        alice.http.post(path, json={"assignees": [bob.login]}).expect_ok()
        _expect_assigned(alice, task, alice, bob)

    alice.http.delete(path, json={"assignees": [alice.login]}).expect_ok()
    _expect_assigned(alice, task, bob)
    _expect_assigned(alice, other, alice)


@pytest.mark.requirement("ISSUES-043")
def test_only_those_with_access_are_assignable(alice: Agent, bob: Agent, stranger: Agent) -> None:
    repo = alice.create_repo()
    share(repo, by=alice, to=bob, level=Level.WRITE)
    path = f"{repo.path}/assignees"

    logins = pluck(alice.http.get(path).docs(), "login")

    expect("the assignees", logins).contains(alice.login, bob.login)
    expect("the assignees", logins).lacks(stranger.login)
    alice.http.get(f"{path}/{bob.login}").expect(204)
    alice.http.get(f"{path}/{stranger.login}").expect(404)


@pytest.mark.requirement("ISSUES-064")
def test_one_assignee_and_never_a_stranger(alice: Agent, stranger: Agent) -> None:
    task = alice.remember(alice.create_repo(), "A task", assignee=alice.login)
    _expect_assigned(alice, task, alice)

    for login in (stranger.login, alice.fresh_name()):
        # GitHub passes over such a name, and others refuse it.
        alice.http.post(f"{task.path}/assignees", json={"assignees": [login]}).expect(200, 201, 422)
        _expect_assigned(alice, task, alice)


def _expect_assigned(reader: Agent, task: Memory, *assignees: Agent) -> None:
    issue = reader.http.get(task.path).doc()
    logins = pluck(issue.docs("assignees"), "login") if issue["assignees"] else []
    expect("the assignees", logins).holds_exactly(assignee.login for assignee in assignees)
