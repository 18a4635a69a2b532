"""Milestones, and the issues that belong to them."""

import pytest

from conformance.checks.clock import next_second
from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, listed
from conformance.client.things import Repo
from conformance.world.world import World


@pytest.mark.requirement("ISSUES-058")
def test_a_milestone_keeps_what_an_edit_leaves_out(world: World, alice: Agent) -> None:
    milestones = f"{world.commons().path}/milestones"
    wanted = {"description": "Invited", "state": "closed", "due_on": "2040-03-04T12:00:00Z"}
    created = alice.http.post(milestones, json={"title": world.word(), **wanted}).doc()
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

    rising = ["2040", "2041", "2042"]
    for query, years in (("", rising), ("?direction=desc", rising[::-1])):
        expect("the milestones", pluck(alice.http.get(path + query).docs(), "title")).equals(years)


@pytest.mark.requirement("ISSUES-060")
def test_a_milestone_needs_a_title_of_its_own(world: World, alice: Agent) -> None:
    repo = world.unshared()  # No other check gives it milestones.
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
def test_a_milestone_tells_its_times(world: World, alice: Agent) -> None:
    milestones = f"{world.commons().path}/milestones"
    created = alice.http.post(milestones, json={"title": world.word()}).doc()
    expect("closed_at", created["closed_at"]).equals(None)
    next_second()

    edited = alice.http.patch(
        f"{milestones}/{created.number('number')}", json={"title": world.word()}
    )

    expect("created_at", edited.doc().time("created_at")).equals(created.time("created_at"))
    expect("updated_at", edited.doc().time("updated_at")).satisfies(
        "to have moved forward", lambda time: time > created.time("updated_at")
    )


def _milestone(agent: Agent, repo: Repo, title: str) -> int:
    return agent.http.post(f"{repo.path}/milestones", json={"title": title}).doc().number("number")
