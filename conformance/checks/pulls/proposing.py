"""Opening, listing, editing and discussing pull requests."""

import pytest

from conformance.checks.git.notes import (
    Notes,
    seeded_notes,  # noqa: F401
)
from conformance.checks.pulls.proposals import propose
from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.client.sharing import share
from conformance.client.things import label_names
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World


def _listed(notes: Notes, **params: str) -> list[int]:
    return pluck(notes.http.get(f"{notes.repo.path}/pulls", params=params).docs(), "number")


def _open(notes: Notes, head: str, base: str) -> Reply:
    request = {"title": "Freeze 🐞", "body": "Because\r\n金曜", "head": head, "base": base}
    return notes.http.post(f"{notes.repo.path}/pulls", json=request)


def _summary(pull: Doc) -> list[object]:
    return [pull.at(field) for field in ("title", "body", "state", "head.ref", "base.ref")]


@pytest.mark.requirement("PULLS-001")
def test_a_pull_request_is_stored(alice: Agent, notes: Notes) -> None:
    (head,) = notes.branch_off("alice/freeze", {"notes.md": "Not on Fridays\n"})
    before = notes.refs()

    opened = _open(notes, "alice/freeze", notes.base).doc()

    stored = notes.http.get(f"{notes.repo.path}/pulls/{opened.number('number')}").doc()
    for pull in (opened, stored):
        expect("the pull request", _summary(pull)).equals(
            ["Freeze 🐞", "Because\r\n金曜", "open", "alice/freeze", notes.base]
        )
    expect("the head", stored.text("head.sha")).equals(head)
    expect("the author", stored.text("user.login")).equals(alice.login)
    expect("the refs", notes.refs()).equals(before)


@pytest.mark.requirement("PULLS-002")
def test_the_list_follows_the_state(world: World, alice: Agent, notes: Notes) -> None:
    alice.remember(notes.repo, "An issue")
    pending, dropped, merged = (propose(notes, name) for name in ("pending", "dropped", "merged"))
    dropped.close()
    with setting_up("PULLS-010"):
        merged.merge(world)

    expect("the list", _listed(notes)).equals([pending.number])
    expect("the closed", _listed(notes, state="closed")).holds_exactly(
        [dropped.number, merged.number]
    )
    expect("all", _listed(notes, state="all")).holds_exactly(
        p.number for p in (pending, dropped, merged)
    )


@pytest.mark.requirement("PULLS-003")
def test_head_and_base_filter_the_list(alice: Agent, notes: Notes) -> None:
    first = propose(notes, "draft")
    second = propose(notes, "draft-2", base="draft")

    expect("those from draft", _listed(notes, head=f"{alice.login}:draft")).equals([first.number])
    expect("those into draft", _listed(notes, base="draft")).equals([second.number])


@pytest.mark.requirement("PULLS-004")
def test_an_edit_changes_only_what_is_sent(notes: Notes) -> None:
    proposal = propose(notes, "draft", title="Old title", body="Old body")
    rest = ["open", "draft", notes.base]

    notes.http.patch(proposal.path, json={"title": "New title"}).expect_ok()
    expect("the pull request", _summary(proposal.read())).equals(["New title", "Old body", *rest])
    notes.http.patch(proposal.path, json={"body": "New body"}).expect_ok()
    expect("the pull request", _summary(proposal.read())).equals(["New title", "New body", *rest])


@pytest.mark.requirement("PULLS-005")
def test_a_closed_pull_request_is_not_merged(world: World, notes: Notes) -> None:
    proposal = propose(notes, "draft")
    before = notes.refs()

    notes.http.patch(proposal.path, json={"state": "closed"}).expect_ok()

    proposal.ask_to_merge().expect_refusal()
    closed = proposal.read()
    expect("the state, and whether merged", [closed["state"], closed["merged"]]).equals(
        ["closed", False]
    )
    expect("the refs", notes.refs()).equals(before)
    notes.http.patch(proposal.path, json={"state": "open"}).expect_ok()
    expect("the state", proposal.read()["state"]).equals("open")
    with setting_up("PULLS-010"):
        proposal.merge(world)


@pytest.mark.requirement("PULLS-009")
def test_reviews_are_kept(alice: Agent, bob: Agent, notes: Notes) -> None:
    share(notes.repo, by=alice, to=bob, level=Level.WRITE)
    proposal, other = propose(notes, "draft"), propose(notes, "other")
    reviews = f"{proposal.path}/reviews"

    bob.http.post(reviews, json={"event": "REQUEST_CHANGES", "body": "Say why"}).expect_ok()
    alice.http.post(reviews, json={"event": "COMMENT", "body": "See the retro"}).expect_ok()
    bob.http.post(reviews, json={"event": "APPROVE", "body": "Good 🐞"}).expect_ok()

    told = [(r.at("user.login"), r["state"], r["body"]) for r in alice.http.get(reviews).docs()]
    expect("the reviews", told).equals(
        [
            (bob.login, "CHANGES_REQUESTED", "Say why"),
            (alice.login, "COMMENTED", "See the retro"),
            (bob.login, "APPROVED", "Good 🐞"),
        ]
    )
    expect("another's reviews", alice.http.get(f"{other.path}/reviews").docs()).equals([])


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


@pytest.mark.requirement("PULLS-019")
def test_labels_and_comments_are_shared_with_issues(alice: Agent, notes: Notes) -> None:
    alice.create_labels(notes.repo, "kind:decision")
    proposal = propose(notes, "draft")

    alice.http.post(f"{proposal.issue_path}/labels", json={"labels": ["kind:decision"]}).expect_ok()
    alice.http.post(f"{proposal.issue_path}/comments", json={"body": "Please look"}).expect_ok()

    expect("the labels", label_names(proposal.read())).holds_exactly(["kind:decision"])
    comments = alice.http.get(f"{proposal.issue_path}/comments").docs()
    expect("the comments", pluck(comments, "body")).equals(["Please look"])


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


@pytest.mark.requirement("PULLS-032")
def test_the_list_is_sorted(notes: Notes) -> None:
    older, newer = propose(notes, "older"), propose(notes, "newer")
    notes.http.post(f"{older.issue_path}/comments", json={"body": "Popular"}).expect_ok()

    for query, wanted in {
        "": [newer, older],
        "?direction=asc": [older, newer],
        "?sort=popularity&direction=desc": [older, newer],
    }.items():
        numbers = pluck(notes.http.get(f"{notes.repo.path}/pulls{query}").docs(), "number")
        expect("the pull requests", numbers).equals([it.number for it in wanted])


@pytest.mark.requirement("PULLS-040")
def test_a_head_may_name_its_owner_and_needs_a_commit(notes: Notes) -> None:
    notes.work.push(f"{notes.base}:refs/heads/idle")
    notes.branch_off("draft", {"notes.md": "Not on Fridays\n"})

    _open(notes, "idle", notes.base).expect(422)
    opened = _open(notes, f"{notes.repo.owner}:draft", notes.base).doc()

    expect("the head", opened.text("head.ref")).equals("draft")
    expect("the list", _listed(notes)).equals([opened.number("number")])
