"""Milestones, and the issues that belong to them."""

import pytest

from conformance.checks.clock import next_second
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import listed
from conformance.client.things import Repo
from conformance.world.world import World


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
