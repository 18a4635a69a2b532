"""Closing keywords, such as `Fixes #1`."""

import pytest

from conformance.checks.git.notes import (
    Notes,
    seeded_notes,  # noqa: F401
)
from conformance.checks.pulls.proposals import propose
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.things import Memory, Repo
from conformance.errors import holding_to, setting_up
from conformance.world.world import World


def _expect_state(notes: Notes, issue: Memory, state: str) -> None:
    expect(f"the state of {issue.title!r}", notes.owner.read(issue).state).equals(state)


@pytest.mark.requirement("PULLS-060", "ISSUES-901")
def test_a_merge_closes_what_the_body_says_it_fixes(world: World, notes: Notes) -> None:
    titles = ("Fixed", "Resolved", "Only mentioned", "Fixed on a side branch")
    fixed, resolved, mentioned, aside = (notes.owner.remember(notes.repo, it) for it in titles)
    body = f"See #{mentioned.number}. Fixes #{fixed.number}, and resolves #{resolved.number}"
    notes.branch_off("side", {"side.md": "Not the default branch\n"})
    detour = propose(notes, "detour", base="side", body=f"Fixes #{aside.number}")
    proposal = propose(notes, "mend", body=body)
    _expect_state(notes, fixed, "open")

    with setting_up("PULLS-010"):
        detour.merge(world)
        proposal.merge(world)

    world.eventually(lambda: _expect_state(notes, fixed, "closed"))
    world.eventually(lambda: _expect_state(notes, resolved, "closed"))
    with holding_to("ISSUES-901"):
        _expect_state(notes, mentioned, "open")
    _expect_state(notes, aside, "open")


@pytest.mark.requirement("PULLS-061", "ISSUES-901")
def test_a_commit_closes_from_the_default_branch(world: World, notes: Notes) -> None:
    others = [it for outsider in world.outsiders() for it in _public_issue(outsider)]
    titles = ("Fixed", "Only mentioned", "Fixed on a side branch")
    fixed, mentioned, aside = (notes.owner.remember(notes.repo, it) for it in titles)
    elsewhere = notes.owner.remember(world.commons(), "Fixed from another repository")
    dropped = notes.owner.remember(notes.repo, "Dropped already")
    reason = {"state": "closed", "state_reason": "not_planned"}
    before = notes.http.patch(dropped.path, json=reason).doc().get("state_reason")
    notes.work.switch("side", start=notes.base)
    notes.work.commit({"side.md": "Draft\n"}, f"Fixes #{aside.number}")
    notes.work.push()
    notes.work.switch(notes.base)

    foreign = (*(issue for _, issue in others), elsewhere)
    names = [f"{it.repo.full_name}#{it.number}" for it in foreign]
    names += [f"#{it.number}" for it in (dropped, fixed)]
    message = f"See #{mentioned.number}\n\n" + "\n".join(f"Closes {name}" for name in names)
    notes.advance({"mend.md": "Mended\n"}, message)

    world.eventually(lambda: _expect_state(notes, fixed, "closed"))
    with holding_to("ISSUES-901"):
        _expect_state(notes, mentioned, "open")
        for owner, issue in others:
            expect("the state of another's issue", owner.read(issue).state).equals("open")
        after = notes.http.get(dropped.path).doc().get("state_reason")
        expect("why an issue that was closed already is so", after).equals(before)
    _expect_state(notes, aside, "open")
    world.eventually(lambda: _expect_state(notes, elsewhere, "closed"))


def _public_issue(owner: Agent) -> list[tuple[Agent, Memory]]:
    """Anyone can read it, and so name it. None if the backend has no public repositories."""
    made = owner.http.post("/user/repos", json={"name": owner.fresh_name(), "private": False})
    return [(owner, owner.remember(Repo.of(made.doc()), "Not theirs to close"))] if made.ok else []
