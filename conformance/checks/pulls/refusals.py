"""Merges that must not land."""

from functools import partial
from itertools import cycle, product

import pytest

from conformance.checks.git.notes import (
    FILES,
    Notes,
    notes_aside,  # noqa: F401 - a fixture
    seeded_notes,  # noqa: F401
)
from conformance.checks.pulls.proposals import METHODS, Proposal, opened, propose
from conformance.client.expect import expect
from conformance.client.git import Changes
from conformance.errors import setting_up
from conformance.model.files import LINK, Entry
from conformance.world.world import World

# What the branch does, and what the base does meanwhile.
CONFLICTS: dict[str, tuple[Changes, Changes]] = {
    "same-line": ({"notes.md": "Not on Fridays\n"}, {"notes.md": "Only on Mondays\n"}),
    "both-added": ({"new.md": "Ours\n"}, {"new.md": "Theirs\n"}),
    "edited-deleted": ({"notes.md": "Not on Fridays\n"}, {"notes.md": None}),
    "deleted-edited": ({"notes.md": None}, {"notes.md": "Only on Mondays\n"}),
    "file-directory": ({"new": "A file\n"}, {"new/below.md": "In a directory\n"}),
    "linked-edited": ({"notes.md": Entry(LINK, b"other.md")}, {"notes.md": "Only on Mondays\n"}),
    "moved-onto": ({"notes.md": None, "new.md": "Deploy any day\n"}, {"new.md": "Theirs\n"}),
    "binary": ({"notes.md": b"\0\xffours"}, {"notes.md": b"\0\xfetheirs"}),
}


def _expect_untouched(proposal: Proposal, refs: dict[str, str]) -> None:
    pull = proposal.read()
    expect("the refs", proposal.notes.refs()).equals(refs)
    expect("the state, and whether merged", [pull["state"], pull["merged"]]).equals(["open", False])


@pytest.mark.requirement("PULLS-014")
def test_a_conflict_is_refused(world: World, notes: Notes) -> None:
    notes.advance({f"{kind}/notes.md": "Deploy any day\n" for kind in CONFLICTS})
    for kind, (ours, _) in CONFLICTS.items():
        notes.work.switch(kind, start=notes.base)
        harmless = notes.work.commit({"harmless.md": "Lands with the rest or not at all\n"})
        notes.work.commit({f"{kind}/{path}": it for path, it in ours.items()})
    notes.work.switch(notes.base)
    for kind, (_, theirs) in CONFLICTS.items():
        notes.work.commit({f"{kind}/{path}": it for path, it in theirs.items()})
    notes.work.push("--all")
    proposals, before = [opened(notes, kind) for kind in CONFLICTS], notes.refs()

    # To save requests, the later kinds meet one method each.
    every = world.effort(smoke=2, standard=2, deep=len(proposals))
    trials = [*product(proposals[:every], METHODS), *zip(proposals[every:], cycle(METHODS))]
    for proposal, method in trials:
        proposal.ask_to_merge(merge_method=method).expect_refusal()

    _expect_untouched(proposal, before)
    notes.work.push(f"+{harmless}:refs/heads/{proposal.branch}")
    with setting_up("PULLS-010"):
        proposal.wait_for_head(world, harmless)
        proposal.merge(world)


def _moved_since_review(world: World, notes: Notes) -> tuple[Proposal, str]:
    proposal = propose(notes, "draft")
    (newest,) = notes.extend(proposal.branch, {"unreviewed.md": "Slipped in\n"})
    with setting_up("PULLS-020"):
        proposal.wait_for_head(world, newest)
    return proposal, newest


@pytest.mark.requirement("PULLS-015")
def test_a_stale_head_is_refused(world: World, aside: Notes) -> None:
    proposal, newest = _moved_since_review(world, aside)
    before = aside.refs()

    for method in METHODS:
        proposal.ask_to_merge(merge_method=method, sha=proposal.commits[0]).expect_refusal()

    _expect_untouched(proposal, before)
    proposal.merge(world, sha=newest)


@pytest.mark.requirement("PULLS-017")
def test_a_pull_request_is_merged_once(world: World, aside: Notes) -> None:
    proposal = propose(aside, "draft")

    # A second squash, unlike a second merge, is not stopped by the branch being in the base.
    replies = world.at_once([partial(proposal.ask_to_merge, merge_method="squash")] * 4)

    if not any(reply.ok for reply in replies):  # The server had yet to try the merge itself.
        with setting_up("PULLS-011"):
            proposal.merge(world, merge_method="squash")
    aside.extend(proposal.branch, {"late.md": "After the merge\n"})
    proposal.ask_to_merge(merge_method="squash")
    clone = aside.clone()
    expect("the number of commits", len(clone.log())).equals(2)
    expect("the files", clone.files()).holds_exactly([*FILES, "draft.md"])


@pytest.mark.requirement("PULLS-024")
def test_a_refused_merge_has_githubs_status(world: World, aside: Notes) -> None:
    proposal, _ = _moved_since_review(world, aside)

    proposal.ask_to_merge(merge_method="octopus").expect(422)
    world.eventually(lambda: proposal.ask_to_merge(sha=proposal.commits[0]).expect(409))
    aside.advance({"draft.md": "From the base\n"})
    proposal.ask_to_merge().expect(405)
