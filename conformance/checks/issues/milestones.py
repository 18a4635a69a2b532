"""Milestones, and the issues that belong to them."""

import pytest

from conformance.checks.clock import next_second
from conformance.checks.issues.listing import expect_listed
from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, listed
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


@pytest.mark.requirement("ISSUES-058")
def test_a_milestone_keeps_what_an_edit_leaves_out(alice: Agent) -> None:
    milestones = f"{alice.create_repo().path}/milestones"
    wanted = {"description": "Invited", "state": "closed", "due_on": "2040-03-04T12:00:00Z"}
    created = alice.http.post(milestones, json={"title": "Beta", **wanted}).doc()
    path = f"{milestones}/{created.number('number')}"

    def expect_as_wanted(it: Doc) -> None:
        expect_fields("the milestone", it, {key: wanted[key] for key in ("description", "state")})
        # GitHub keeps the day and picks the hour.
        expect("the day due", it.text("due_on")[:10]).equals(wanted["due_on"][:10])
        expect("having closed_at", bool(it["closed_at"])).equals(wanted["state"] == "closed")

    expect_as_wanted(created)
    for edit in (
        {"description": "Everyone"},
        {"state": "open"},
        {"due_on": "2041-05-06T12:00:00Z"},
        {"state": "closed"},
    ):
        alice.http.patch(path, json=edit).expect_ok()
        wanted |= edit
        expect_as_wanted(alice.http.get(path).doc())


@pytest.mark.requirement("ISSUES-059")
def test_milestones_are_listed_by_due_date(alice: Agent) -> None:
    path = f"{alice.create_repo().path}/milestones"
    for year in ("2041", "2040", "2042"):
        alice.http.post(path, json={"title": year, "due_on": f"{year}-03-04T12:00:00Z"}).expect_ok()

    rising, falling = (alice.http.get(path + query).docs() for query in ("", "?direction=desc"))

    expect("the milestones", pluck(rising, "title")).equals(["2040", "2041", "2042"])
    expect("the milestones", pluck(falling, "title")).equals(["2042", "2041", "2040"])


@pytest.mark.requirement("ISSUES-060")
def test_a_milestone_needs_a_title_of_its_own(alice: Agent) -> None:
    repo = alice.create_repo()
    path = f"{repo.path}/milestones"
    beta, launch = _milestone(alice, repo, "Beta"), _milestone(alice, repo, "Launch")

    for title in ("", "Beta"):
        alice.http.post(path, json={"title": title}).expect(422)
    alice.http.patch(f"{path}/{launch}", json={"title": "Beta"}).expect(422)

    expect("the milestones", listed(alice, path, "title")).holds_exactly(["Beta", "Launch"])
    missing = f"{path}/{beta + launch + 1000}"
    alice.http.patch(missing, json={"title": "Later"}).expect(404)
    alice.http.delete(missing).expect(404)


@pytest.mark.requirement("ISSUES-069")
def test_a_milestone_tells_its_times(alice: Agent) -> None:
    milestones = f"{alice.create_repo().path}/milestones"
    created = alice.http.post(milestones, json={"title": "Beta"}).doc()
    expect("closed_at", created["closed_at"]).equals(None)
    next_second()

    edited = alice.http.patch(f"{milestones}/{created.number('number')}", json={"title": "Next"})

    expect("created_at", edited.doc().time("created_at")).equals(created.time("created_at"))
    expect("updated_at", edited.doc().time("updated_at")).satisfies(
        "to have moved forward", lambda time: time > created.time("updated_at")
    )


def _milestone(agent: Agent, repo: Repo, title: str) -> int:
    return agent.http.post(f"{repo.path}/milestones", json={"title": title}).doc().number("number")


def _milestone_of(agent: Agent, task: Memory) -> str | None:
    issue = agent.http.get(task.path).doc()
    return issue.text("milestone.title") if issue["milestone"] else None
