"""Merges that land."""

from dataclasses import replace

import pytest

from conformance.checks.git.notes import (
    FILES,
    Notes,
    notes_aside,  # noqa: F401 - a fixture
    seeded_notes,  # noqa: F401
)
from conformance.checks.pulls.proposals import METHODS, Proposal, opened, propose
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.git import Changes
from conformance.client.observe import expect_offered
from conformance.client.sharing import share
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World

MERGED = FILES | {"a.md": "A\n", "b.md": "B\n", "base.md": "Meanwhile\n"}


def _diverged(notes: Notes) -> tuple[Proposal, str]:
    """A pull request of two commits, and the commit that its base has gained since."""
    proposal = propose(notes, "draft", {"a.md": "A\n"}, {"b.md": "B\n"})
    return proposal, notes.advance({"base.md": "Meanwhile\n"})


@pytest.mark.requirement("PULLS-010")
def test_a_merge_joins_both_histories(world: World, aside: Notes) -> None:
    proposal, tip = _diverged(aside)

    answer = proposal.merge(world, merge_method="merge")

    clone, pull = aside.clone(), proposal.read()
    expect("the base", clone.sha()).equals(answer.text("sha"))
    expect("its parents", clone.log()[0].parents).equals((tip, proposal.commits[-1]))
    expect("the files", clone.texts()).equals(MERGED)
    expect("the state, and whether merged", [pull["state"], pull["merged"]]).equals(
        ["closed", True]
    )


@pytest.mark.requirement("PULLS-012")
def test_a_rebase_replays_each_commit(world: World, aside: Notes) -> None:
    aside.work.run("config", "author.name", "Not who merges")
    proposal, tip = _diverged(aside)

    proposal.merge(world, merge_method="rebase")

    clone = aside.clone()
    replayed, originals = clone.log(f"{tip}..HEAD"), aside.work.log(f"{tip}..{proposal.branch}")
    expect("the new commits", [(c.message, c.author) for c in replayed]).equals(
        [(c.message, c.author) for c in originals]
    )
    expect("the commit below them", clone.sha("HEAD~2")).equals(tip)
    expect("the first one's files", sorted(clone.files("HEAD~"))).equals(
        sorted(set(MERGED) - {"b.md"})
    )
    expect("the files", clone.texts()).equals(MERGED)
    expect("merged", proposal.read()["merged"]).equals(True)


@pytest.mark.requirement("PULLS-013")
def test_both_sides_survive(world: World, notes: Notes) -> None:
    def edited(*steps: int) -> str:
        return "".join(f"Step {n}{' 済' if n in steps else ''}\r\n" for n in range(1, 21))

    def below(folder: str, files: Changes) -> Changes:
        return {f"{folder}/{path}": content for path, content in files.items()}

    start = {**FILES, "playbook.md": edited()}
    theirs = {"playbook.md": edited(2), "same.md": "Yes\n", "ops/new.md": "New\n", "notes.md": None}
    ours = {"playbook.md": edited(19), "same.md": "Yes\n", "ops/rota.md": "Only Bob\n"}
    for method in METHODS:  # Each has a folder and a branch of its own.
        notes.work.commit(below(method, start))
        notes.work.switch(method, start=notes.base)
        notes.work.commit(below(method, theirs))
        notes.work.switch(notes.base)
        notes.work.commit(below(method, ours))
    notes.work.push("--all")

    for method in METHODS:
        opened(notes, method).merge(world, merge_method=method)

    files = notes.clone().texts()
    for method in METHODS:
        wanted = below(method, {**theirs, **ours, "playbook.md": edited(2, 19)})
        expect(f"the files after a {method}", {it: files.get(it) for it in wanted}).equals(wanted)


@pytest.mark.requirement("PULLS-023")
def test_racing_merges_lose_nothing(world: World, notes: Notes) -> None:
    proposals = [propose(notes, f"draft-{number}") for number in range(3)]

    replies = world.at_once([proposal.ask_to_merge for proposal in proposals])

    for proposal, reply in zip(proposals, replies, strict=True):
        if not reply.expect(200, 405, 409).ok:  # It lost the race, and was told.
            proposal.merge(world)
    expect("the files", notes.clone().files()).holds_exactly(
        [*FILES, *(f"{p.branch}.md" for p in proposals)]
    )


@pytest.mark.requirement("PULLS-025", "PULLS-903")
def test_a_merge_is_on_record(world: World, alice: Agent, bob: Agent, aside: Notes) -> None:
    world.shared(
        "notes with bob", lambda: share(aside.repo, by=aside.owner, to=bob, level=Level.WRITE)
    )

    proposal = propose(aside, "draft")
    alice.http.get(f"{proposal.path}/merge").expect(404)
    expect("merged_at", proposal.read()["merged_at"]).equals(None)

    with setting_up("PULLS-010"):
        replace(proposal, notes=replace(aside, owner=bob)).merge(world)

    pull = proposal.read()
    alice.http.get(f"{proposal.path}/merge").expect(204)
    expect("who merged", pull.text("merged_by.login")).equals(bob.login)
    expect_offered("PULLS-903", pull, {"merge_commit_sha": aside.refs().get(aside.base_ref)})
    expect("merged_at", pull.time("merged_at")).satisfies(
        "not to precede created_at", lambda at: at >= pull.time("created_at")
    )
