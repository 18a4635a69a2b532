"""Milestones, locks and the assignee routes may be absent. What is acknowledged must be done."""

from collections.abc import Mapping

import pytest

from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_fields
from conformance.client.things import Repo
from conformance.errors import Unsupported, setting_up


@pytest.mark.requirement("ISSUES-066")
def test_an_acknowledged_milestone_is_stored(alice: Agent) -> None:
    repo = alice.create_repo()
    wanted = {"title": "Beta", "description": "Invited", "state": "open"}
    path = f"{repo.path}/milestones/{_milestone(alice, repo, wanted)}"

    def expect_stored() -> None:
        reply = alice.http.get(path)
        if reply.unrouted:
            raise Unsupported("a milestone cannot be read by its number")
        stored = reply.doc()
        expect_fields("the milestone", stored, {key: wanted[key] for key in stored.keys() & wanted})

    expect_stored()
    for edit in ({"title": "Preview"}, {"description": "Everyone"}, {"state": "closed"}):
        if alice.http.patch(path, json=edit).ok:
            wanted |= edit
        expect_stored()
    if alice.http.delete(path).ok:
        alice.http.get(path).expect_refusal()


@pytest.mark.requirement("ISSUES-066")
def test_an_acknowledged_milestone_is_attached(alice: Agent) -> None:
    repo = alice.create_repo()
    task, number = alice.remember(repo, "A task"), _milestone(alice, repo, {"title": "Beta"})

    for wanted in (number, None):
        alice.http.patch(task.path, json={"milestone": wanted}).if_offered("setting a milestone")

        issue = _showing("milestone", alice, task.path)
        stored = issue.number("milestone.number") if issue["milestone"] else None
        expect("the issue's milestone", stored).equals(wanted)


@pytest.mark.requirement("ISSUES-067")
def test_an_acknowledged_lock_is_stored(alice: Agent) -> None:
    memory = alice.remember(alice.create_repo(), "Team contract")
    path = f"{memory.path}/lock"

    alice.http.put(path, json={"lock_reason": "resolved"}).if_offered("locking")
    expect("locked", _showing("locked", alice, memory.path).flag("locked")).equals(True)

    if alice.http.delete(path).ok:
        expect("locked", _showing("locked", alice, memory.path).flag("locked")).equals(False)


@pytest.mark.requirement("ISSUES-068")
@pytest.mark.parametrize("method", ["POST", "DELETE"])
def test_an_acknowledged_assignee_is_stored(alice: Agent, method: str) -> None:
    before, after = ([], [alice.login]) if method == "POST" else ([alice.login], [])
    task = alice.remember(alice.create_repo(), "A task", assignees=before)

    reply = alice.http.request(method, f"{task.path}/assignees", json={"assignees": [alice.login]})
    reply.if_offered("changing one assignee")

    issue = _showing("assignees", alice, task.path)
    logins = pluck(issue.docs("assignees"), "login") if issue["assignees"] else []
    expect("the assignees", logins).equals(after)


def _milestone(agent: Agent, repo: Repo, fields: Mapping[str, str]) -> int:
    created = agent.http.post(f"{repo.path}/milestones", json=fields).if_offered("milestones").doc()
    if "number" not in created:
        raise Unsupported("the backend does not number its milestones")
    return created.number("number")


@setting_up("ISSUES-002")
def _showing(field: str, agent: Agent, path: str) -> Doc:
    issue = agent.http.get(path).doc()
    if field not in issue:
        raise Unsupported(f'an issue has no field "{field}"')
    return issue
