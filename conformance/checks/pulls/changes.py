"""What a reviewer is shown of a pull request."""

from contextlib import suppress

import pytest

from conformance.checks.git.files import THREE_CHANGES, expect_three_changes
from conformance.checks.git.notes import (
    Notes,
    notes_aside,  # noqa: F401 - a fixture
)
from conformance.checks.pulls.proposals import Proposal, propose
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, expect_offered
from conformance.errors import Violation, holding_to, setting_up
from conformance.world.world import World

# GitHub's words for a pull request without a conflict, and with one.
_MERGE_STATES = {True: ("clean", "unstable", "blocked", "behind", "has_hooks"), False: ("dirty",)}


def _overtaken(notes: Notes) -> Proposal:
    """Two commits, on a base that has moved on since."""
    proposal = propose(notes, "draft", THREE_CHANGES, {"new.md": "新規\nno final newline"})
    notes.advance({"decoy.md": "Only on the base\n"})
    return proposal


def _part(proposal: Proposal, name: str) -> list[Doc]:
    return proposal.notes.http.get(f"{proposal.path}/{name}").docs()


@pytest.mark.requirement("PULLS-008")
def test_the_diff_applies(aside: Notes) -> None:
    proposal = _overtaken(aside)

    diff = aside.http.get(proposal.path, headers={"Accept": "application/vnd.github.v3.diff"})

    aside.work.switch("patched", start=aside.first)
    aside.work.try_local("apply", "--index", stdin=diff.expect_ok().content).expect_ok()
    patched = aside.work.texts(aside.work.run("write-tree"))
    expect("the patched files", patched).equals(aside.work.texts(proposal.branch))


@pytest.mark.requirement("PULLS-016")
def test_mergeable_follows_both_branches(world: World, aside: Notes) -> None:
    proposal = propose(aside, "draft", {"notes.md": "Not on Fridays\n"})

    def expect_mergeable(wanted: bool) -> None:
        def attempt() -> None:
            pull = proposal.read()
            expect("mergeable", pull["mergeable"]).equals(wanted)
            if word := pull.get("mergeable_state"):
                expect("mergeable_state", word).is_one_of(*_MERGE_STATES[wanted], "unknown")

        world.eventually(attempt)

    expect_mergeable(True)
    aside.advance({"notes.md": "Only on Mondays\n"})
    expect_mergeable(False)
    aside.work.switch(proposal.branch)
    aside.work.run("merge", "--strategy-option=ours", "--no-edit", aside.base)
    aside.work.push()
    expect_mergeable(True)


@pytest.mark.requirement("PULLS-020")
def test_a_pull_request_follows_its_branch(world: World, aside: Notes) -> None:
    proposal = propose(aside, "draft", {"first.md": "First\n"})
    proposal.read()  # Fills whatever cache there is.

    (newest,) = aside.extend(proposal.branch, {"second.md": "Second\n"})

    def expect_followed() -> None:
        expect("the head", proposal.read().text("head.sha")).equals(newest)
        files = pluck(_part(proposal, "files"), "filename")
        expect("the files", files).holds_exactly(["first.md", "second.md"])

    world.eventually(expect_followed)
    with setting_up("PULLS-010"):
        proposal.merge(world)
    expect("the merged files", aside.clone().texts()).equals(aside.work.texts(proposal.branch))


@pytest.mark.requirement("PULLS-027", "PULLS-903")
def test_a_merged_pull_request_outlives_its_branch(world: World, aside: Notes) -> None:
    proposal = _overtaken(aside)
    with setting_up("PULLS-010"):
        proposal.merge(world)

    aside.work.push("--delete", proposal.branch)

    files, commits = _part(proposal, "files"), pluck(_part(proposal, "commits"), "sha")
    expect("whether it shows files and commits", bool(files and commits)).equals(True)
    with holding_to("PULLS-903"):
        expect("the files", pluck(files, "filename")).holds_exactly(THREE_CHANGES)
        expect("the commits", commits).holds_exactly(proposal.commits)
    expect_three_changes(files)


@pytest.mark.requirement("PULLS-030", "PULLS-903")
def test_the_changes_are_counted(world: World, aside: Notes) -> None:
    proposal = _overtaken(aside)
    counts = {"commits": 2, "changed_files": 3, "additions": 3, "deletions": 2}

    with suppress(Violation):  # They may be worked out late. What is wrong then is told below.
        world.eventually(lambda: expect_fields("the pull request", proposal.read(), counts))
    expect_offered("PULLS-903", proposal.read(), counts)
    world.eventually(lambda: expect("rebaseable", proposal.read()["rebaseable"]).equals(True))


@pytest.mark.requirement("PULLS-035", "PULLS-903")
def test_the_patches_apply(aside: Notes) -> None:
    proposal = propose(aside, "draft", THREE_CHANGES, {"new.md": "Newer\n"})

    mail = aside.http.get(proposal.path, headers={"Accept": "application/vnd.github.v3.patch"})

    aside.work.switch("patched", start=aside.first)
    aside.work.try_local("am", stdin=mail.expect_ok().content).expect_ok()
    patched, sent = (
        aside.work.run("log", "--format=%T %s", it) for it in ("patched", proposal.branch)
    )
    with holding_to("PULLS-903"):
        expect("each commit's tree and subject", patched).equals(sent)
