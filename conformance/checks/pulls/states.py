"""Drafts, and the ways besides its own routes in which a pull request opens and closes."""

import pytest

from conformance.checks.depth import deep
from conformance.checks.git.notes import (
    Notes,
    notes_aside,  # noqa: F401 - a fixture
    seeded_notes,  # noqa: F401
)
from conformance.checks.pulls.proposals import Proposal, propose
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.git import Git
from conformance.client.observe import expect_fields, expect_offered, the_one
from conformance.client.sharing import share
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World


@pytest.mark.requirement("PULLS-031")
def test_a_draft_is_not_merged(notes: Notes) -> None:
    commits = notes.branch_off("early", {"early.md": "Early\n"})
    request = {"title": "Early", "head": "early", "base": notes.base, "draft": True}
    opened = notes.http.post(f"{notes.repo.path}/pulls", json=request).doc()
    draft = Proposal(notes, opened.number("number"), "early", commits)

    notes.http.patch(draft.path, json={"title": "Still early"}).expect_ok()
    draft.ask_to_merge().expect_refusal()

    expect_fields("the draft", draft.read(), {"draft": True, "merged": False})
    expect_fields("another pull request", propose(notes, "ready").read(), {"draft": False})


@pytest.mark.requirement("PULLS-036")
def test_deleting_the_branch_closes_the_pull_request(world: World, aside: Notes) -> None:
    proposal = propose(aside, "draft")
    closed: dict[str, object] = {"state": "closed", "merged": False}

    aside.work.push("--delete", proposal.branch)

    world.eventually(lambda: expect_fields("the pull request", proposal.read(), closed))
    proposal.read().time("closed_at")
    for path in (proposal.path, proposal.issue_path):
        aside.http.patch(path, json={"state": "open"}).expect(422)
    expect_fields("the pull request", proposal.read(), closed)


@pytest.mark.requirement("PULLS-037")
def test_pushing_the_branch_to_the_base_merges(world: World, notes: Notes, bob: Agent) -> None:
    share(notes.repo, by=notes.owner, to=bob, level=Level.WRITE)
    proposal, other = propose(notes, "draft"), propose(notes, "other")

    Git(world, bob).borrow(notes.work).push(f"draft:{notes.base}")

    merged: dict[str, object] = {
        "state": "closed",
        "merged": True,
        "merged_by.login": bob.login,
        "merge_commit_sha": proposal.commits[-1],
    }
    world.eventually(lambda: expect_fields("the pull request", proposal.read(), merged))
    expect_fields("another pull request", other.read(), {"state": "open", "merged": False})


@pytest.mark.requirement("PULLS-038")
@pytest.mark.parametrize("method", ["merge", deep("squash")])
def test_a_merge_leaves_a_trail(world: World, aside: Notes, method: str) -> None:
    proposal = propose(aside, "draft", {"a.md": "A\n"}, {"b.md": "B\n"}, title="Two more notes")

    with setting_up("PULLS-010"):
        sha = proposal.merge(world, merge_method=method).text("sha")

    message = aside.http.get(f"{aside.repo.path}/commits/{sha}").doc().text("commit.message")
    expect("the message", message).contains(f"#{proposal.number}", "Two more notes")

    def recorded() -> None:
        events = aside.http.get_all(f"{proposal.issue_path}/events")
        expect_fields("the merged event", the_one(events, "event", "merged"), {"commit_id": sha})
        for kind in ("merged", "closed"):
            expect_fields(kind, the_one(events, "event", kind), {"actor.login": aside.owner.login})

    world.eventually(recorded)


@pytest.mark.requirement("PULLS-039", "PULLS-901")
def test_the_issue_routes_close_and_reopen(aside: Notes) -> None:
    proposal = propose(aside, "draft")
    aside.owner.create_labels(aside.repo, "kind:task")
    reopening: dict[str, object] = {"state": "open", "title": "Again", "body": "Reworked"}

    aside.http.patch(proposal.issue_path, json={"state": "closed"}).expect_ok()
    expect_offered("PULLS-901", proposal.read(), {"state": "closed", "merged": False})

    aside.http.patch(proposal.issue_path, json=reopening | {"labels": ["kind:task"]}).expect_ok()
    reopened = proposal.read()
    expect_offered("PULLS-901", reopened, reopening)
    expect("the labels", pluck(reopened.docs("labels"), "name")).equals(["kind:task"])
