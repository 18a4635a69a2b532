"""Pending reviews, and what a review must say."""

import pytest

from conformance.checks.git.notes import (
    Notes,
    seeded_notes,  # noqa: F401
)
from conformance.checks.pulls.proposals import propose
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import expect_fields
from conformance.client.sharing import share
from conformance.model.levels import Level


@pytest.mark.requirement("PULLS-033")
def test_a_pending_review_is_submitted_once(notes: Notes) -> None:
    proposal = propose(notes, "draft", {"first.md": "First\n"}, {"second.md": "Second\n"})
    reviews, (first, head) = f"{proposal.path}/reviews", proposal.commits

    pending = notes.http.post(reviews, json={"body": "So far", "commit_id": first}).doc()

    path = f"{reviews}/{pending.number('id')}"
    wanted: dict[str, object] = {"state": "PENDING", "body": "So far", "commit_id": first}
    expect_fields("the review", notes.http.get(path).doc(), wanted)
    verdict = {"event": "COMMENT", "body": "All read"}
    notes.http.post(f"{path}/events", json=verdict).doc().time("submitted_at")
    notes.http.post(f"{path}/events", json=verdict | {"body": "Again"}).expect(422)
    wanted |= {"state": "COMMENTED", "body": "All read"}
    expect_fields("the review", notes.http.get(path).doc(), wanted)
    expect_fields("a new review", notes.http.post(reviews, json=verdict).doc(), {"commit_id": head})
    notes.http.get(f"{reviews}/{2**31 - 1}").expect(404)


@pytest.mark.requirement("PULLS-034")
def test_what_a_review_needs(notes: Notes, bob: Agent) -> None:
    share(notes.repo, by=notes.owner, to=bob, level=Level.WRITE)
    reviews = f"{propose(notes, 'draft').path}/reviews"

    for event in ("COMMENT", "REQUEST_CHANGES"):
        bob.http.post(reviews, json={"event": event}).expect(422)
    for event in ("APPROVE", "REQUEST_CHANGES"):
        notes.http.post(reviews, json={"event": event, "body": "My own"}).expect(422)
    bob.http.post(reviews, json={"event": "APPROVE"}).expect_ok()

    stored = [(it["state"], it["body"] or "") for it in notes.http.get(reviews).docs()]
    expect("the reviews", stored).equals([("APPROVED", "")])
