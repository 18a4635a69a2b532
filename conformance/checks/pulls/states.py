"""Drafts, and the ways besides its own routes in which a pull request opens and closes."""

import pytest

from conformance.checks.depth import deep
from conformance.checks.git.notes import (
    Notes,
    notes_aside,  # noqa: F401 - a fixture
)
from conformance.checks.pulls.proposals import Proposal, propose
from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.git import Git
from conformance.client.observe import expect_fields, expect_offered, the_one
from conformance.client.sharing import share
from conformance.errors import holding_to, setting_up
from conformance.model.levels import Level
from conformance.world.world import World


def _once_closed(world: World, proposal: Proposal) -> Doc:
    def attempt() -> Doc:
        expect_fields("the pull request", pull := proposal.read(), {"state": "closed"})
        return pull

    return world.eventually(attempt)


@pytest.mark.requirement("PULLS-031")
def test_a_draft_is_not_merged(aside: Notes) -> None:
    head = f"{aside.prefix}early"
    commits = aside.branch_off(head, {"early.md": "Early\n"})
    request = {"title": "Early", "head": head, "base": aside.base, "draft": True}
    opened = aside.http.post(f"{aside.repo.path}/pulls", json=request).doc()
    draft = Proposal(aside, opened.number("number"), head, commits)

    aside.http.patch(draft.path, json={"title": "Still early"}).expect_ok()
    draft.ask_to_merge().expect_refusal()

    expect_fields("the draft", draft.read(), {"draft": True, "merged": False})
    expect_fields("another pull request", propose(aside, "ready").read(), {"draft": False})


@pytest.mark.requirement("PULLS-036", "PULLS-901")
def test_deleting_the_branch_closes_the_pull_request(world: World, aside: Notes) -> None:
    proposal = propose(aside, "draft")
    closed: dict[str, object] = {"state": "closed", "merged": False}

    aside.work.push("--delete", proposal.branch)

    pull = _once_closed(world, proposal)
    expect_offered("PULLS-901", pull, closed)
    pull.time("closed_at")
    for path in (proposal.path, proposal.issue_path):
        aside.http.patch(path, json={"state": "open"}).expect(422)
    expect_fields("the pull request", proposal.read(), closed)


@pytest.mark.requirement("PULLS-037", "PULLS-901")
def test_pushing_the_branch_to_the_base_merges(world: World, aside: Notes, bob: Agent) -> None:
    world.shared(
        "notes with bob", lambda: share(aside.repo, by=aside.owner, to=bob, level=Level.WRITE)
    )
    proposal, other = propose(aside, "draft"), propose(aside, "other")

    Git(world, bob).borrow(aside.work).push(f"{proposal.branch}:{aside.base}")

    pull = _once_closed(world, proposal)
    with holding_to("PULLS-901"):
        expect("the state of another pull request", other.read().get("state")).equals("open")
    expect_fields("the pull request", pull, {"merged": True})
    expect_offered("PULLS-901", pull.doc("merged_by"), {"login": bob.login})
    expect_offered("PULLS-901", pull, {"merge_commit_sha": proposal.commits[-1]})


@pytest.mark.requirement("PULLS-038", "PULLS-903")
@pytest.mark.parametrize("method", ["merge", deep("squash")])
def test_a_merge_leaves_a_trail(world: World, aside: Notes, method: str) -> None:
    proposal = propose(aside, "draft", {"a.md": "A\n"}, {"b.md": "B\n"}, title="Two more notes")

    with setting_up("PULLS-010"):
        sha = proposal.merge(world, merge_method=method).text("sha")

    message = aside.http.get(f"{aside.repo.path}/commits/{sha}").doc().text("commit.message")
    expect("the message", message).contains(f"#{proposal.number}", "Two more notes")

    def recorded() -> Doc:
        events = aside.http.get_all(f"{proposal.issue_path}/events")
        for kind in ("merged", "closed"):
            expect_fields(kind, the_one(events, "event", kind), {"actor.login": aside.owner.login})
        return the_one(events, "event", "merged")

    expect_offered("PULLS-903", world.eventually(recorded), {"commit_id": sha})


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


@pytest.mark.requirement("PULLS-042")
def test_a_pull_requests_ref_is_read_only(aside: Notes) -> None:
    proposal = propose(aside, "draft")
    aside.work.commit({"unreviewed.md": "Slipped in\n"})

    aside.work.try_push(f"+HEAD:refs/pull/{proposal.number}/head").expect_refusal()
