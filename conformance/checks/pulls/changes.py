"""What a reviewer is shown of a pull request."""

import pytest

from conformance.checks.git.files import THREE_CHANGES, expect_three_changes
from conformance.checks.git.notes import (
    Notes,
    seeded_notes,  # noqa: F401
)
from conformance.checks.pulls.proposals import Proposal, propose
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_fields
from conformance.errors import setting_up
from conformance.world.world import World


def _overtaken(notes: Notes) -> Proposal:
    """Two commits, on a base that has moved on since."""
    proposal = propose(notes, "draft", THREE_CHANGES, {"new.md": "新規\nno final newline"})
    notes.advance({"decoy.md": "Only on the base\n"})
    return proposal


def _part(proposal: Proposal, name: str) -> list[Doc]:
    return proposal.notes.http.get(f"{proposal.path}/{name}").docs()


@pytest.mark.requirement("PULLS-006")
def test_the_files_are_those_of_the_branch(notes: Notes) -> None:
    expect_three_changes(_part(_overtaken(notes), "files"))


@pytest.mark.requirement("PULLS-007")
def test_the_commits_are_those_of_the_branch(notes: Notes) -> None:
    proposal = _overtaken(notes)

    expect("the commits", pluck(_part(proposal, "commits"), "sha")).holds_exactly(proposal.commits)


@pytest.mark.requirement("PULLS-008")
def test_the_diff_applies(notes: Notes) -> None:
    proposal = _overtaken(notes)

    diff = notes.http.get(proposal.path, headers={"Accept": "application/vnd.github.v3.diff"})

    notes.work.switch("patched", start=notes.first)
    notes.work.try_local("apply", "--index", stdin=diff.expect_ok().content).expect_ok()
    patched = notes.work.texts(notes.work.run("write-tree"))
    expect("the patched files", patched).equals(notes.work.texts("draft"))


@pytest.mark.requirement("PULLS-016")
def test_mergeable_follows_both_branches(world: World, notes: Notes) -> None:
    proposal = propose(notes, "draft", {"notes.md": "Not on Fridays\n"})

    def expect_mergeable(wanted: bool) -> None:
        world.eventually(lambda: expect("mergeable", proposal.read()["mergeable"]).equals(wanted))

    expect_mergeable(True)
    notes.advance({"notes.md": "Only on Mondays\n"})
    expect_mergeable(False)
    notes.work.switch("draft")
    notes.work.run("merge", "--strategy-option=ours", "--no-edit", notes.base)
    notes.work.push()
    expect_mergeable(True)


@pytest.mark.requirement("PULLS-020")
def test_a_pull_request_follows_its_branch(world: World, notes: Notes) -> None:
    proposal = propose(notes, "draft", {"first.md": "First\n"})
    proposal.read()  # Fills whatever cache there is.

    (newest,) = notes.extend("draft", {"second.md": "Second\n"})

    def expect_followed() -> None:
        expect("the head", proposal.read().text("head.sha")).equals(newest)
        files = pluck(_part(proposal, "files"), "filename")
        expect("the files", files).holds_exactly(["first.md", "second.md"])

    world.eventually(expect_followed)
    with setting_up("PULLS-010"):
        proposal.merge(world)
    expect("the merged files", notes.clone().texts()).equals(notes.work.texts("draft"))


@pytest.mark.requirement("PULLS-027")
def test_a_merged_pull_request_outlives_its_branch(world: World, notes: Notes) -> None:
    proposal = _overtaken(notes)
    with setting_up("PULLS-010"):
        proposal.merge(world)

    notes.work.push("--delete", "draft")

    expect_three_changes(_part(proposal, "files"))
    expect("the commits", pluck(_part(proposal, "commits"), "sha")).holds_exactly(proposal.commits)


@pytest.mark.requirement("PULLS-030")
def test_the_changes_are_counted(world: World, notes: Notes) -> None:
    proposal = _overtaken(notes)
    wanted = {"commits": 2, "changed_files": 3, "additions": 3, "deletions": 2, "rebaseable": True}

    world.eventually(lambda: expect_fields("the pull request", proposal.read(), dict(wanted)))


@pytest.mark.requirement("PULLS-035")
def test_the_patches_apply(notes: Notes) -> None:
    proposal = propose(notes, "draft", THREE_CHANGES, {"new.md": "Newer\n"})

    mail = notes.http.get(proposal.path, headers={"Accept": "application/vnd.github.v3.patch"})

    notes.work.switch("patched", start=notes.first)
    notes.work.try_local("am", stdin=mail.expect_ok().content).expect_ok()
    patched, sent = (notes.work.run("log", "--format=%T %s", it) for it in ("patched", "draft"))
    expect("each commit's tree and subject", patched).equals(sent)
