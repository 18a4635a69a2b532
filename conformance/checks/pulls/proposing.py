"""Opening, listing, editing and discussing pull requests."""

import pytest

from conformance.checks.git.notes import (
    Notes,
    seeded_notes,  # noqa: F401
)
from conformance.checks.pulls.proposals import propose
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.errors import setting_up
from conformance.world.world import World


def _listed(notes: Notes, **params: str) -> list[int]:
    return pluck(notes.http.get(f"{notes.repo.path}/pulls", params=params).docs(), "number")


def _open(notes: Notes, head: str, base: str) -> Reply:
    request = {"title": "Freeze 🐞", "body": "Because\r\n金曜", "head": head, "base": base}
    return notes.http.post(f"{notes.repo.path}/pulls", json=request)


@pytest.mark.requirement("PULLS-018")
def test_numbers_are_shared_with_issues(alice: Agent, notes: Notes) -> None:
    before = alice.remember(notes.repo, "Before")
    proposal = propose(notes, "draft")
    after = alice.remember(notes.repo, "After")

    expect("the numbers", [proposal.number, after.number]).equals(
        [before.number + 1, before.number + 2]
    )
    as_issue = alice.http.get(proposal.issue_path).doc()
    expect("the title, read as an issue", as_issue.text("title")).equals("Take draft")
    as_issue.doc("pull_request")
    expect("an issue's pull_request", alice.http.get(before.path).doc().get("pull_request")).equals(
        None
    )
    alice.http.get(f"{notes.repo.path}/pulls/{before.number}").expect(404)
    unmarked = [issue for issue in alice.issues(notes.repo) if not issue.get("pull_request")]
    expect("the issues listed without pull_request", pluck(unmarked, "number")).holds_exactly(
        [before.number, after.number]
    )


@pytest.mark.requirement("PULLS-021")
def test_a_pull_request_needs_two_branches(notes: Notes) -> None:
    notes.branch_off("draft", {"draft.md": "A draft"})

    for head, base in (("missing", notes.base), ("draft", "missing"), ("draft", "draft")):
        _open(notes, head, base).expect_refusal()

    expect("the list", _listed(notes, state="all")).equals([])
    with setting_up("PULLS-001"):
        _open(notes, "draft", notes.base).expect_ok()


@pytest.mark.requirement("PULLS-022")
def test_a_duplicate_is_invalid_while_the_first_is_open(notes: Notes) -> None:
    first = propose(notes, "draft")

    _open(notes, "draft", notes.base).expect(422)

    expect("the list", _listed(notes)).equals([first.number])
    first.close()
    _open(notes, "draft", notes.base).expect_ok()


@pytest.mark.requirement("PULLS-029")
def test_a_proposal_is_not_recalled_as_a_memory(world: World, alice: Agent, notes: Notes) -> None:
    word = world.word()
    proposal = propose(notes, "draft", title=f"Propose {word}")
    memory = alice.remember(notes.repo, f"Remember {word}")

    def expect_apart() -> None:
        for kind, number in (("pr", proposal.number), ("issue", memory.number)):
            query = f"{word} repo:{notes.repo.full_name} is:{kind}"
            items = alice.http.get("/search/issues", params={"q": query}).doc().docs("items")
            expect(f"the hits of is:{kind}", pluck(items, "number")).equals([number])

    world.eventually(expect_apart)


@pytest.mark.requirement("PULLS-040")
def test_a_head_may_name_its_owner_and_needs_a_commit(notes: Notes) -> None:
    notes.work.push(f"{notes.base}:refs/heads/idle")
    notes.branch_off("draft", {"notes.md": "Not on Fridays\n"})

    _open(notes, "idle", notes.base).expect(422)
    opened = _open(notes, f"{notes.repo.owner}:draft", notes.base).doc()

    expect("the head", opened.text("head.ref")).equals("draft")
    expect("the list", _listed(notes)).equals([opened.number("number")])
