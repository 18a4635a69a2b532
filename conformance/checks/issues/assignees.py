"""Who an issue is assigned to."""

import pytest

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.things import Memory
from conformance.world.world import World


@pytest.mark.requirement("ISSUES-043")
def test_only_those_with_access_are_assignable(
    world: World, alice: Agent, bob: Agent, stranger: Agent
) -> None:
    repo = world.commons(bob)
    path = f"{repo.path}/assignees"

    logins = pluck(alice.http.get(path).docs(), "login")

    expect("the assignees", logins).contains(alice.login, bob.login)
    expect("the assignees", logins).lacks(stranger.login)
    alice.http.get(f"{path}/{bob.login}").expect(204)
    alice.http.get(f"{path}/{stranger.login}").expect(404)


@pytest.mark.requirement("ISSUES-064")
def test_one_assignee_and_never_a_stranger(world: World, alice: Agent, stranger: Agent) -> None:
    task = alice.remember(world.commons(), "A task", assignee=alice.login)
    _expect_assigned(alice, task, alice)

    for login in (stranger.login, alice.fresh_name()):
        # GitHub passes over such a name, and others refuse it.
        alice.http.post(f"{task.path}/assignees", json={"assignees": [login]}).expect(200, 201, 422)
        _expect_assigned(alice, task, alice)


def _expect_assigned(reader: Agent, task: Memory, *assignees: Agent) -> None:
    issue = reader.http.get(task.path).doc()
    logins = pluck(issue.docs("assignees"), "login") if issue["assignees"] else []
    expect("the assignees", logins).holds_exactly(assignee.login for assignee in assignees)
