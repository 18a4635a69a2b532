"""Merges that land."""

from dataclasses import replace

import pytest

from conformance.checks.git.notes import (
    FILES,
    Notes,
    seeded_notes,  # noqa: F401
)
from conformance.checks.pulls.proposals import METHODS, Proposal, propose
from conformance.client.agent import Agent
from conformance.client.expect import expect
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
def test_a_merge_joins_both_histories(world: World, notes: Notes) -> None:
    proposal, tip = _diverged(notes)

    answer = proposal.merge(world, merge_method="merge")

    clone, pull = notes.clone(), proposal.read()
    expect("the base", clone.sha()).equals(answer.text("sha"))
    expect("its parents", clone.log()[0].parents).equals((tip, proposal.commits[-1]))
    expect("the files", clone.texts()).equals(MERGED)
    expect("the state, and whether merged", [pull["state"], pull["merged"]]).equals(
        ["closed", True]
    )


@pytest.mark.requirement("PULLS-011")
def test_a_squash_is_one_commit(world: World, notes: Notes) -> None:
    proposal, tip = _diverged(notes)

    proposal.merge(world, merge_method="squash")

    clone = notes.clone()
    expect("the newest commit's parents", clone.log()[0].parents).equals((tip,))
    expect("the files", clone.texts()).equals(MERGED)
    expect("merged", proposal.read()["merged"]).equals(True)


@pytest.mark.requirement("PULLS-012")
def test_a_rebase_replays_each_commit(world: World, notes: Notes) -> None:
    notes.work.run("config", "author.name", "Not who merges")
    proposal, tip = _diverged(notes)

    proposal.merge(world, merge_method="rebase")

    clone = notes.clone()
    replayed, originals = clone.log(f"{tip}..HEAD"), notes.work.log(f"{tip}..draft")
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
@pytest.mark.parametrize("method", METHODS)
def test_both_sides_survive(world: World, notes: Notes, method: str) -> None:
    def edited(*steps: int) -> str:
        return "".join(f"Step {n}{' 済' if n in steps else ''}\r\n" for n in range(1, 21))

    notes.advance({"playbook.md": edited()})
    theirs = {
        "playbook.md": edited(2),
        "same.md": "Agreed\n",
        "ops/new.md": "New\n",
        "notes.md": None,
    }
    proposal = propose(notes, "draft", theirs)
    notes.advance({"playbook.md": edited(19), "same.md": "Agreed\n", "ops/rota.md": "Only Bob\n"})

    proposal.merge(world, merge_method=method)

    expect("the files", notes.clone().texts()).equals(
        {
            "playbook.md": edited(2, 19),
            "same.md": "Agreed\n",
            "ops/new.md": "New\n",
            "ops/rota.md": "Only Bob\n",
        }
    )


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


@pytest.mark.requirement("PULLS-025")
def test_a_merge_is_on_record(world: World, alice: Agent, bob: Agent, notes: Notes) -> None:
    share(notes.repo, by=alice, to=bob, level=Level.WRITE)
    proposal = propose(notes, "draft")
    alice.http.get(f"{proposal.path}/merge").expect(404)
    expect("merged_at", proposal.read()["merged_at"]).equals(None)

    with setting_up("PULLS-010"):
        replace(proposal, notes=replace(notes, owner=bob)).merge(world)

    pull = proposal.read()
    alice.http.get(f"{proposal.path}/merge").expect(204)
    expect("who merged", pull.text("merged_by.login")).equals(bob.login)
    expect("the merge commit", pull["merge_commit_sha"]).equals(notes.refs().get(notes.base_ref))
    expect("merged_at", pull.time("merged_at")).satisfies(
        "not to precede created_at", lambda at: at >= pull.time("created_at")
    )


@pytest.mark.requirement("PULLS-026")
@pytest.mark.parametrize("method", ["merge", "squash"])
def test_the_commit_has_the_words_given(world: World, notes: Notes, method: str) -> None:
    words = {"commit_title": "Freeze on Fridays 🐞", "commit_message": "Agreed in the retro"}

    propose(notes, "draft").merge(world, merge_method=method, **words)

    title, _, rest = notes.clone().log()[0].message.partition("\n")
    expect("the commit's title", title).contains(words["commit_title"])
    expect("the rest of its message", rest).contains(words["commit_message"])


@pytest.mark.requirement("PULLS-028")
def test_a_merge_goes_into_its_own_base(world: World, notes: Notes) -> None:
    notes.work.push("HEAD:refs/heads/staging", "HEAD:refs/heads/release")
    proposal = propose(notes, "draft", base="staging")

    notes.http.patch(proposal.path, json={"base": "release"}).expect_ok()
    proposal.merge(world)

    clone = notes.clone()
    expect("the files of release", clone.texts("origin/release")).equals(notes.work.texts("draft"))
    expect("the other branches", [clone.sha(), clone.sha("origin/staging")]).equals(
        [notes.first] * 2
    )
