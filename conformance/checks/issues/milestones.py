"""Milestones, and the issues that belong to them."""

import pytest

from conformance.checks.issues.listing import expect_listed
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.things import Memory, Repo


@pytest.mark.requirement("ISSUES-044")
def test_a_milestone_lives_and_dies(alice: Agent) -> None:
    repo = alice.create_repo()
    milestones = f"{repo.path}/milestones"

    def titles(**params: str) -> list[str]:
        return pluck(alice.http.get(milestones, params=params).docs(), "title")

    created = alice.http.post(milestones, json={"title": "Beta", "description": "Invited"}).doc()
    alice.http.post(milestones, json={"title": "Launch"}).expect_ok()
    path = f"{milestones}/{created.number('number')}"
    expect("the open milestones", titles()).holds_exactly(["Beta", "Launch"])

    alice.http.patch(path, json={"title": "Preview", "state": "closed"}).expect_ok()
    stored = alice.http.get(path).doc()
    fields = [stored[name] for name in ("title", "description", "state")]
    expect("the title, description and state", fields).equals(["Preview", "Invited", "closed"])
    expect("the open milestones", titles()).equals(["Launch"])
    expect("the closed milestones", titles(state="closed")).equals(["Preview"])

    alice.http.delete(path).expect_ok()
    alice.http.get(path).expect(404)
    expect("all milestones", titles(state="all")).equals(["Launch"])


@pytest.mark.requirement("ISSUES-045")
def test_an_issue_keeps_its_milestone_until_told(alice: Agent) -> None:
    repo = alice.create_repo()
    beta, launch = _milestone(alice, repo, "Beta"), _milestone(alice, repo, "Launch")
    task = alice.remember(repo, "Write the notes", milestone=beta)
    alice.create_labels(repo, "kind:task")
    edits: list[tuple[dict[str, object], str | None]] = [
        ({"labels": ["kind:task"]}, "Beta"),
        ({"title": "Notes", "body": "Short", "state": "closed", "assignees": []}, "Beta"),
        ({"milestone": launch}, "Launch"),
        ({"milestone": None}, None),
    ]

    for edit, wanted in edits:
        alice.http.patch(task.path, json=edit).expect_ok()

        expect("the milestone", _milestone_of(alice, task)).equals(wanted)


@pytest.mark.requirement("ISSUES-045")
def test_an_issue_outlives_its_milestone(alice: Agent) -> None:
    repo = alice.create_repo()
    beta = _milestone(alice, repo, "Beta")
    task = alice.remember(repo, "Write the notes", milestone=beta)
    expect("the milestone", _milestone_of(alice, task)).equals("Beta")

    alice.http.delete(f"{repo.path}/milestones/{beta}").expect_ok()

    expect("the milestone", _milestone_of(alice, task)).equals(None)


@pytest.mark.requirement("ISSUES-046")
def test_the_list_filters_by_milestone(alice: Agent) -> None:
    repo = alice.create_repo()
    beta, launch = _milestone(alice, repo, "Beta"), _milestone(alice, repo, "Launch")
    late = alice.remember(repo, "Late", milestone=launch)
    early = alice.remember(repo, "Early", milestone=beta)
    unplanned = alice.remember(repo, "Unplanned")

    expect_listed(alice, repo, early, milestone=beta)
    expect_listed(alice, repo, early, late, milestone="*")
    expect_listed(alice, repo, unplanned, milestone="none")


@pytest.mark.requirement("ISSUES-047")
def test_a_milestone_counts_its_issues(alice: Agent) -> None:
    repo = alice.create_repo()
    beta = _milestone(alice, repo, "Beta")
    path = f"{repo.path}/milestones/{beta}"
    done, moved, *_ = (alice.remember(repo, "A task", milestone=beta) for _ in range(4))
    alice.forget(done)
    alice.edit(moved, milestone=_milestone(alice, repo, "Launch"))

    before = alice.http.get(path).doc()
    edited = alice.http.patch(path, json={"description": "Invited users"}).doc()

    for milestone in (before, edited, alice.http.get(path).doc()):
        counts = milestone.number("open_issues"), milestone.number("closed_issues")
        expect("the open and closed issues", counts).equals((2, 1))


def _milestone(agent: Agent, repo: Repo, title: str) -> int:
    return agent.http.post(f"{repo.path}/milestones", json={"title": title}).doc().number("number")


def _milestone_of(agent: Agent, task: Memory) -> str | None:
    issue = agent.http.get(task.path).doc()
    return issue.text("milestone.title") if issue["milestone"] else None
