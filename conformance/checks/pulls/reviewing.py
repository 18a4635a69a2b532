"""Pending reviews, and what a review must say."""

import pytest

from conformance.checks.git.notes import (
    Notes,
    notes_aside,  # noqa: F401 - a fixture
)
from conformance.checks.pulls.proposals import propose
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, expect_offered
from conformance.client.sharing import share
from conformance.model.levels import Level
from conformance.world.world import World


@pytest.mark.requirement("PULLS-033", "PULLS-901")
def test_a_pending_review_is_submitted_once(aside: Notes) -> None:
    proposal = propose(aside, "draft", {"first.md": "First\n"}, {"second.md": "Second\n"})
    reviews, (first, head) = f"{proposal.path}/reviews", proposal.commits

    pending = aside.http.post(reviews, json={"body": "So far", "commit_id": first}).doc()

    path = f"{reviews}/{pending.number('id')}"
    wanted: dict[str, object] = {"state": "PENDING", "body": "So far", "commit_id": first}
    expect_fields("the review", aside.http.get(path).doc(), wanted)
    verdict = {"event": "COMMENT", "body": "All read"}
    aside.http.post(f"{path}/events", json=verdict).doc().time("submitted_at")
    aside.http.post(f"{path}/events", json=verdict | {"body": "Again"}).expect(422)
    wanted |= {"state": "COMMENTED", "body": "All read"}
    expect_offered("PULLS-901", aside.http.get(path).doc(), wanted)
    expect_offered("PULLS-901", aside.http.post(reviews, json=verdict).doc(), {"commit_id": head})
    aside.http.get(f"{reviews}/{2**31 - 1}").expect(404)


@pytest.mark.requirement("PULLS-034")
def test_what_a_review_needs(world: World, aside: Notes, bob: Agent) -> None:
    world.shared(
        "notes with bob", lambda: share(aside.repo, by=aside.owner, to=bob, level=Level.WRITE)
    )

    reviews = f"{propose(aside, 'draft').path}/reviews"

    for event in ("COMMENT", "REQUEST_CHANGES"):
        bob.http.post(reviews, json={"event": event}).expect(422)
    for event in ("APPROVE", "REQUEST_CHANGES"):
        aside.http.post(reviews, json={"event": event, "body": "My own"}).expect(422)
    bob.http.post(reviews, json={"event": "APPROVE"}).expect_ok()

    stored = [(it["state"], it["body"] or "") for it in aside.http.get(reviews).docs()]
    expect("the reviews", stored).equals([("APPROVED", "")])
