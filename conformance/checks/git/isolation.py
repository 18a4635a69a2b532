"""One repository's commits stay its own."""

import pytest

from conformance.checks.git.notes import (
    FILES,
    Notes,
    seeded_notes,  # noqa: F401
)
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.git import Git
from conformance.client.http import segment
from conformance.client.things import Repo
from conformance.client.wire import ZERO, Wire, pack_of, sent_a_pack, update_accepted
from conformance.errors import setting_up
from conformance.model.files import blob_sha
from conformance.world.world import World


@pytest.mark.requirement("GIT-017")
def test_a_url_reaches_no_other_repository(world: World, bob: Agent, notes: Notes) -> None:
    notes.git.try_clone(Repo(notes.repo.owner, world.name(), id=0)).outcome.expect_refusal()

    own, theirs = bob.create_repo(), notes.repo
    with setting_up("GIT-001"):
        Wire(bob, Git(world, bob).url(own)).discover().expect_ok()
    detours = (
        f"{own.full_name}.git/%2e%2e/%2e%2e/{theirs.full_name}.git",
        f"{own.full_name}.git%2F..%2F..%2F{segment(theirs.full_name)}.git",
        f"{own.owner}/..%2F{segment(theirs.full_name)}.git",
        f"{own.owner}/..%252F{theirs.owner}%252F{theirs.name}.git",
    )

    for detour in detours:
        reply = Wire(bob, f"{world.target.root_url}/{detour}").discover()

        expect("the reply", reply.text).lacks(notes.first)


@pytest.mark.requirement("GIT-021")
def test_objects_are_not_shared(world: World, bob: Agent, notes: Notes) -> None:
    own = Notes.start(world, bob, bob.create_repo(), {"own.md": "Bob's own"})
    wire = Wire(bob, own.git.url(own.repo))
    with setting_up("GIT-001"):
        if not sent_a_pack(reply := wire.want(own.first)):
            raise reply.violation("a pack")
    blob, tree = blob_sha(FILES["notes.md"]), notes.work.sha("HEAD^{tree}")

    if sent_a_pack(reply := wire.want(notes.first)):
        raise reply.violation("no pack for another repository's commit")
    if update_accepted(
        reply := wire.update("refs/heads/taken", ZERO, notes.first, pack_of(own.work))
    ):
        raise reply.violation("no branch at another repository's commit")
    for path in (
        f"git/blobs/{blob}",
        f"git/trees/{tree}",
        f"commits/{notes.first}",
        f"contents/notes.md?ref={notes.first}",
    ):
        if (reply := bob.http.get(f"{own.repo.path}/{path}")).ok:
            raise reply.violation("a refusal")


@pytest.mark.requirement("GIT-022")
def test_commits_go_with_their_repository(world: World, alice: Agent, notes: Notes) -> None:
    renamed = Repo.of(alice.http.patch(notes.repo.path, json={"name": world.name()}).doc())
    expect("the cloned files", notes.git.try_clone(renamed).expect_ok().texts()).equals(FILES)

    alice.http.delete(renamed.path).expect_ok()
    notes.git.try_ls_remote(renamed).expect_refusal()
    successor = alice.create_repo(name=renamed.name)
    expect("the new repository's refs", notes.git.refs(successor)).equals({})
