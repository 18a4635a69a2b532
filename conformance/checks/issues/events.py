"""The record of changes to issues, beyond those that a plugin makes."""

import pytest

from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, the_one
from conformance.errors import holding_to
from conformance.world.world import World


@pytest.mark.requirement("ISSUES-061")
def test_events_record_planning_and_locking(world: World, alice: Agent) -> None:
    repo = world.commons()
    beta = alice.http.post(f"{repo.path}/milestones", json={"title": "Beta"}).doc()
    task = alice.remember(repo, "Draft", labels=["kind:task"], assignees=[alice.login])
    colour = alice.http.get(task.path).doc().docs("labels")[0].text("color")

    alice.edit(task, milestone=beta.number("number"))
    alice.http.put(f"{task.path}/lock", json={"lock_reason": "resolved"}).expect_ok()
    alice.edit(task, body="Changes none of these")
    alice.http.delete(f"{task.path}/lock").expect_ok()
    alice.edit(task, milestone=None, assignees=[])

    details: dict[str, dict[str, object]] = {
        "labeled": {"label.color": colour},
        "assigned": {"assignee.login": alice.login},
        "milestoned": {"milestone.title": "Beta"},
        "locked": {"lock_reason": "resolved"},
        "unlocked": {},
        "demilestoned": {"milestone.title": "Beta"},
        "unassigned": {"assignee.login": alice.login},
    }

    def recorded() -> None:
        events = alice.http.get_all(f"{task.path}/events")
        for kind, wanted in details.items():
            expect_fields(f"the {kind} event", the_one(events, "event", kind), wanted)
        kinds = pluck(events, "event")
        expect("the events", kinds).lacks("renamed", "closed", "reopened", "unlabeled")
        expect(
            "the events", [kind for kind in kinds if kind.endswith(("locked", "stoned"))]
        ).equals(["milestoned", "locked", "unlocked", "demilestoned"])

    world.eventually(recorded)


@pytest.mark.requirement("ISSUES-062", "ISSUES-903")
def test_a_repository_lists_the_events_of_all_its_issues(world: World, alice: Agent) -> None:
    repo = alice.create_repo()
    path = f"{repo.path}/issues/events"
    renamed, closed = alice.remember(repo, "Draft"), alice.remember(repo, "Done")
    alice.forget(closed)
    alice.edit(renamed, title="Final")

    def event_of(kind: str) -> Doc:
        return world.eventually(lambda: the_one(alice.http.get_all(path), "event", kind))

    for kind, issue in (("closed", closed), ("renamed", renamed)):
        event = event_of(kind)
        for seen in (event, alice.http.get(f"{path}/{event.number('id')}").doc()):
            told = seen.text("event"), seen.number("issue.number")
            with holding_to("ISSUES-903"):
                expect("the event and its issue", told).equals((kind, issue.number))
    alice.http.get(f"{path}/{2**31 - 1}").expect(404)
