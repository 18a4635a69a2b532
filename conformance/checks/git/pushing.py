"""Pushing, and pushes that must not land."""

from functools import partial

import pytest

from conformance.checks.git.notes import (
    Notes,
    seeded_notes,  # noqa: F401
)
from conformance.checks.git.tricks import REF_TRICKS
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.client.wire import ZERO, Wire, pack_of, update_accepted, whole_pack
from conformance.errors import holding_to
from conformance.model.files import blob_sha
from conformance.world.world import World


def _expect_update_refused(reply: Reply) -> None:
    if update_accepted(reply):
        raise reply.violation("the update to be refused")


def _wire(notes: Notes) -> Wire:
    return Wire(notes.owner, notes.git.url(notes.repo))


def _expect_update_accepted(notes: Notes, ref: str, old: str) -> None:
    """The control: a sound update, sent by hand in the same way, lands."""
    new = notes.work.sha()
    reply = _wire(notes).update(ref, old, new, whole_pack(notes.work))
    if not update_accepted(reply):
        raise reply.violation("a sound update to be accepted")
    expect("the ref", notes.refs().get(ref)).equals(new)


@pytest.mark.requirement("GIT-002")
def test_a_push_moves_the_branch_that_it_names(notes: Notes) -> None:
    draft = notes.work.commit({"draft.md": "A draft"})
    notes.work.try_push("HEAD:refs/heads/alice/草案").expect_ok()
    expect("the refs", notes.refs()).equals(
        {notes.base_ref: notes.first, "refs/heads/alice/草案": draft}
    )

    newest = notes.work.commit({"notes.md": "Not on Fridays\n"})
    notes.edit_daily(40)
    notes.work.try_push(notes.base, "daily").expect_ok()
    others = {"refs/heads/alice/草案": draft, "refs/heads/daily": notes.work.sha("daily")}
    expect("the refs", notes.refs()).equals({notes.base_ref: newest, **others})


@pytest.mark.requirement("GIT-007")
def test_tags_travel(notes: Notes) -> None:
    notes.work.run("tag", "light")
    notes.work.commit({"more.md": "Reachable only from a tag"})
    notes.work.run("tag", "--annotate", "--message=First release", "v1.0")

    notes.work.try_push("--tags").expect_ok()

    tags = notes.git.try_clone(notes.repo).expect_ok().run("show-ref", "--tags", "--dereference")
    expect("the tags", tags).equals(notes.work.run("show-ref", "--tags", "--dereference"))


@pytest.mark.requirement("GIT-009")
def test_a_chunked_push_is_stored_whole(world: World, notes: Notes) -> None:
    noise = world.random.randbytes(world.effort(smoke=2, standard=2, deep=16) * 2**20)
    notes.work.commit({"noise.bin": noise})

    notes.work.try_push().expect_ok()

    expect("the cloned file", notes.clone().sha("HEAD:noise.bin")).equals(blob_sha(noise))


def _rivals(notes: Notes, count: int) -> list[str]:
    """Commits that each follow the default branch."""
    tree, parent = f"{notes.base}^{{tree}}", notes.work.sha()
    return [
        notes.work.run("commit-tree", tree, "-p", parent, "-m", f"Rival {n}") for n in range(count)
    ]


@pytest.mark.requirement("GIT-012")
def test_one_of_two_racing_pushes_wins(world: World, notes: Notes) -> None:
    for _ in range(world.effort(smoke=1, standard=1, deep=20)):
        rivals = _rivals(notes, 2)
        # By URL, so that the two do not also race for a remote-tracking ref.
        push = partial(notes.work.try_remote, "push", notes.git.url(notes.repo))

        outcomes = world.at_once([partial(push, f"{sha}:{notes.base_ref}") for sha in rivals])

        winners = [sha for sha, outcome in zip(rivals, outcomes, strict=True) if outcome.ok]
        expect("the number of pushes that succeeded", len(winners)).equals(1)
        for outcome in outcomes:
            if not outcome.ok:
                outcome.expect_refusal()
        expect("the refs", notes.refs()).equals({notes.base_ref: winners[0]})
        notes.work.run("reset", "--soft", winners[0])


@pytest.mark.requirement("GIT-012")
def test_one_of_many_simultaneous_updates_wins(world: World, notes: Notes) -> None:
    """Without git's start-up and discovery between them, the requests truly overlap."""
    rivals, update = _rivals(notes, 6), partial(_wire(notes).update, notes.base_ref, notes.first)

    replies = world.at_once([partial(update, sha, pack_of(notes.work, sha)) for sha in rivals])

    winners = [sha for sha, reply in zip(rivals, replies, strict=True) if update_accepted(reply)]
    expect("the updates accepted", winners).equals([notes.refs().get(notes.base_ref)])


@pytest.mark.requirement("GIT-013")
def test_a_stale_old_id_is_refused(notes: Notes) -> None:
    (current,) = notes.branch_off("draft", {"draft.md": "Someone else's"})
    ours, ref = notes.work.commit({"draft.md": "Ours"}), "refs/heads/draft"
    before, pack = notes.refs(), whole_pack(notes.work)

    _expect_update_refused(_wire(notes).update(ref, notes.first, ours, pack))
    _expect_update_refused(_wire(notes).update(ref, ZERO, ours, pack))
    _expect_update_refused(_wire(notes).update(ref, notes.first, ZERO))

    expect("the refs", notes.refs()).equals(before)
    notes.work.switch("draft")
    notes.work.commit({"draft.md": "Theirs, then ours"})
    _expect_update_accepted(notes, ref, current)


@pytest.mark.requirement("GIT-014", "GIT-901")
def test_a_forced_push_replaces_history(notes: Notes) -> None:
    notes.branch_off("draft", {"draft.md": "A mistake"})
    redone = notes.work.commit({"draft.md": "Done again"})

    notes.work.try_push("+HEAD:draft").expect_ok()

    with holding_to("GIT-901"):
        expect("the branch", notes.clone().sha("origin/draft")).equals(redone)


@pytest.mark.requirement("GIT-015")
def test_an_incomplete_push_is_refused(notes: Notes) -> None:
    work = notes.work
    new = work.commit({"more.md": "More"})
    whole = whole_pack(work)
    packs = (
        whole[: len(whole) // 2],
        whole[:20] + bytes(20) + whole[40:],
        pack_of(work),
        pack_of(work, new),
        pack_of(work, new, work.sha("HEAD^{tree}")),
    )

    for pack in packs:
        _expect_update_refused(_wire(notes).update(notes.base_ref, notes.first, new, pack))

    expect("the cloned commit", notes.clone().sha()).equals(notes.first)
    _expect_update_accepted(notes, notes.base_ref, notes.first)


@pytest.mark.requirement("GIT-016")
def test_a_malformed_ref_is_refused(notes: Notes) -> None:
    pack = whole_pack(notes.work)

    for ref in REF_TRICKS:
        _expect_update_refused(_wire(notes).update(ref, ZERO, notes.first, pack))

    expect("the refs", notes.refs()).equals({notes.base_ref: notes.first})
    _expect_update_accepted(notes, "refs/heads/sound", ZERO)


@pytest.mark.requirement("GIT-020")
def test_pushes_to_different_branches_all_land(world: World, notes: Notes) -> None:
    wanted = {f"refs/heads/agent/{n}": sha for n, sha in enumerate(_rivals(notes, 4))}
    push = partial(notes.work.try_remote, "push", notes.git.url(notes.repo))

    for outcome in world.at_once([partial(push, f"{sha}:{ref}") for ref, sha in wanted.items()]):
        outcome.expect_ok()

    expect("the refs", notes.refs()).equals({notes.base_ref: notes.first, **wanted})
    notes.clone()
