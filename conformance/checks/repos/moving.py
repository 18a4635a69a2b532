"""Renaming, transferring and deleting a repository, and what becomes of its memories."""

from collections.abc import Callable
from dataclasses import replace

import pytest

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, expect_level, listed
from conformance.client.sharing import invite, share
from conformance.client.things import Memory, Repo
from conformance.errors import holding_to, setting_up
from conformance.model.levels import Level
from conformance.world.world import World

_COMMENT = "Confirmed at the retrospective"


def _furnish(owner: Agent, repo: Repo) -> Memory:
    memory = owner.remember(repo, "Deploys freeze on Fridays", "Since March", ["kind:decision"])
    owner.comment(memory, _COMMENT)
    return owner.read(memory)


def _expect_carried_over(owner: Agent, memory: Memory, moved: Repo) -> None:
    wanted = {"id": memory.repo.id, "full_name": moved.full_name, "private": True}
    expect_fields("the repository", owner.http.get(moved.path).doc(), wanted)
    memory = replace(memory, repo=moved)
    expect("the memory", Memory.of(moved, owner.http.get(memory.path).doc())).equals(memory)
    expect("its comments", listed(owner, f"{memory.path}/comments", "body")).equals([_COMMENT])
    expect("the labels", listed(owner, f"{moved.path}/labels", "name")).contains(*memory.labels)
    expect("the next number", owner.remember(moved, "Next").number).equals(memory.number + 1)


@setting_up("REPOS-016")
def _rename(world: World, owner: Agent, repo: Repo) -> Repo:
    renamed = replace(repo, name=world.name())
    reply = owner.http.patch(repo.path, json={"name": renamed.name})
    expect_fields("the reply", reply.doc(), {"full_name": renamed.full_name})
    return renamed


def _await_arrival(world: World, reader: Agent, moved: Repo) -> Repo:
    """A transfer is acknowledged first, and may be carried out later."""
    wanted = {"id": moved.id, "full_name": moved.full_name, "owner.login": moved.owner}
    world.eventually(
        lambda: expect_fields("the repository", reader.http.get(moved.path).doc(), wanted)
    )
    return moved


@setting_up("REPOS-020")
def _transfer(world: World, owner: Agent, repo: Repo) -> Repo:
    """To the organization whose members may write, since its owner may have no more than they."""
    org = world.org(Level.WRITE)
    owner.http.post(f"{repo.path}/transfer", json={"new_owner": org.login}).expect_ok()
    return _await_arrival(world, owner, replace(repo, owner=org.login))


@setting_up("REPOS-025")
def _delete(world: World, owner: Agent, repo: Repo) -> None:
    owner.http.delete(repo.path).expect_ok()


Move = Callable[[World, Agent, Repo], Repo]
each_move = pytest.mark.parametrize("move", [_rename, _transfer], ids=["rename", "transfer"])


def _after(world: World, move: Move) -> tuple[Memory, Repo]:
    """The only memory of a repository, as it was before the move, and where that went."""

    def make() -> tuple[Memory, Repo]:
        alice = world.agent("alice")
        memory = alice.remember(alice.create_repo(), "Deploys freeze on Fridays")
        return memory, move(world, alice, memory.repo)

    return world.shared(f"after {move.__name__}", make)


@pytest.mark.requirement("REPOS-016")
def test_numbers_go_on_after_a_rename(world: World, alice: Agent) -> None:
    last, renamed = _after(world, _rename)

    expect("the next number", alice.remember(renamed, "Next").number).equals(last.number + 1)


@pytest.mark.requirement("REPOS-017")
def test_a_rename_onto_a_name_in_use_is_refused(world: World, alice: Agent) -> None:
    repo, holder = alice.create_repo(), alice.create_repo()

    edit = {"name": holder.name, "description": "Refused"}
    alice.http.patch(repo.path, json=edit).expect_refusal()

    for each in (repo, holder):
        stored = alice.http.get(each.path).doc()
        expect("the repository", Repo.of(stored)).equals(each)
        expect("its description", stored.get("description")).differs_from("Refused")
    _rename(world, alice, repo)


@pytest.mark.requirement("REPOS-018")
@each_move
def test_the_old_name_leads_to_the_new(world: World, alice: Agent, move: Move) -> None:
    memory, moved = _after(world, move)
    repo = memory.repo

    expect("the repository", Repo.of(alice.http.get(repo.path, follow=True).doc())).equals(moved)
    expect_fields("the memory", alice.http.get(memory.path, follow=True).doc(), {"id": memory.id})


@pytest.mark.requirement("REPOS-019")
@pytest.mark.parametrize("vacate", [_rename, _delete], ids=["renamed", "deleted"])
def test_a_reused_name_inherits_nothing(
    world: World, alice: Agent, bob: Agent, dave: Agent, vacate: Move
) -> None:
    old = alice.create_repo()
    memory = _furnish(alice, old)
    share(old, by=alice, to=bob, level=Level.WRITE)
    invitation = invite(old, by=alice, to=dave, level=Level.WRITE)
    vacate(world, alice, old)

    new = Repo.of(alice.http.post("/user/repos", json={"name": old.name, "private": True}).doc())

    expect("its issues", alice.http.get(f"{new.path}/issues?state=all").docs()).equals([])
    expect("its labels", listed(alice, f"{new.path}/labels", "name")).lacks(*memory.labels)
    expect("the comments on its first issue", alice.comments(alice.remember(new, "New"))).equals([])
    if invitation is not None:
        expect("its invitations", listed(alice, f"{new.path}/invitations", "id")).equals([])
        dave.http.patch(f"/user/repository_invitations/{invitation}")
    for former in (bob, dave):
        former.http.get(new.path).expect(403, 404)


@pytest.mark.requirement("REPOS-020")
def test_a_transfer_to_an_organization_brings_its_default(
    world: World, alice: Agent, bob: Agent, dave: Agent
) -> None:
    last, moved = _after(world, _transfer)

    expect("the next number", alice.remember(moved, "Next").number).equals(last.number + 1)
    expect_level(bob, moved, Level.WRITE)
    expect_level(dave, moved, Level.NONE)


@pytest.mark.requirement("REPOS-021")
def test_a_transfer_can_rename(world: World, alice: Agent) -> None:
    repo = alice.create_repo()
    moved = replace(repo, owner=world.org(Level.ADMIN).login, name=world.name())

    body = {"new_owner": moved.owner, "new_repo_name": moved.name}
    alice.http.post(f"{repo.path}/transfer", json=body).expect_ok()

    _await_arrival(world, alice, moved)


@pytest.mark.requirement("REPOS-022")
def test_an_impossible_transfer_moves_nothing(world: World, alice: Agent, dave: Agent) -> None:
    org = world.org()
    hers, his = alice.create_repo(), dave.create_repo()
    holder = org.create_repo(name=hers.name)

    for owner, repo, new_owner in (
        (alice, hers, world.name()),
        (alice, hers, org.login),
        (dave, his, org.login),
    ):
        owner.http.post(f"{repo.path}/transfer", json={"new_owner": new_owner}).expect_refusal()
        expect("the repository", Repo.of(owner.http.get(repo.path).doc())).equals(repo)

    expect("the name's holder", Repo.of(alice.http.get(holder.path).doc())).equals(holder)
    _transfer(world, alice, hers)


@pytest.mark.requirement("REPOS-023", "REPOS-901")
def test_a_transfer_to_a_user_hands_everything_over(alice: Agent, bob: Agent, dave: Agent) -> None:
    repo = alice.create_repo()
    memory = _furnish(alice, repo)
    share(repo, by=alice, to=bob, level=Level.WRITE)

    alice.http.post(f"{repo.path}/transfer", json={"new_owner": dave.login}).expect_ok()

    moved = replace(repo, owner=dave.login)
    dave.http.get(moved.path).expect_ok()  # GitHub waits until the new owner agrees.
    with holding_to("REPOS-901"):
        _expect_carried_over(dave, memory, moved)
    expect_level(bob, moved, Level.WRITE)
    expect_level(alice, moved, Level.NONE)


@pytest.mark.requirement("REPOS-024")
@each_move
def test_search_follows_a_repository(world: World, alice: Agent, move: Move) -> None:
    word = world.word()
    memory = alice.remember(alice.create_repo(), f"The password hint is {word}")

    def expect_found_in(repo: Repo) -> None:
        expect("the hits", [hit.id for hit in alice.search(repo, word)]).contains(memory.id)

    with setting_up("SEARCH-001"):
        world.eventually(lambda: expect_found_in(memory.repo))

    moved = move(world, alice, memory.repo)

    world.eventually(lambda: expect_found_in(moved))


@pytest.mark.requirement("REPOS-025")
def test_a_deleted_repository_is_gone(world: World, alice: Agent, dave: Agent) -> None:
    repo, kept = alice.create_repo(), alice.remember(world.commons(), "Kept elsewhere")
    doomed = alice.read(alice.remember(repo, "Deploys freeze on Fridays"))
    share(repo, by=alice, to=dave, level=Level.READ)

    _delete(world, alice, repo)

    for agent in (alice, dave):
        for path in (repo.path, doomed.path, f"{repo.path}/issues"):
            agent.http.get(path).expect(404, 410)
        names = pluck(agent.http.get_all("/user/repos"), "full_name")
        expect("the listed repositories", names).lacks(repo.full_name)
    expect("a memory elsewhere", Memory.of(kept.repo, alice.http.get(kept.path).doc())).equals(kept)


@pytest.mark.requirement("REPOS-040")
def test_each_step_has_githubs_status(world: World, alice: Agent, dave: Agent) -> None:
    created = alice.http.post("/user/repos", json={"name": world.name(), "private": True})
    repo = Repo.of(created.expect(201).doc())
    alice.http.patch(repo.path, json={"description": "Edited"}).expect(200)

    collaborator = f"{repo.path}/collaborators/{dave.login}"
    invitation = alice.http.put(collaborator, json={"permission": "push"}).expect(201).doc()
    dave.http.patch(f"/user/repository_invitations/{invitation.number('id')}").expect(204)
    alice.http.put(collaborator, json={"permission": "push"}).expect(204)
    alice.http.delete(collaborator).expect(204)

    org = world.org(Level.ADMIN)
    alice.http.post(f"{repo.path}/transfer", json={"new_owner": org.login}).expect(202)
    alice.http.delete(_await_arrival(world, alice, replace(repo, owner=org.login)).path).expect(204)


@pytest.mark.requirement("REPOS-045")
def test_a_transfer_takes_githubs_word_for_a_new_name(world: World, alice: Agent) -> None:
    repo, org, name = alice.create_repo(), world.org(), world.name()

    request = {"new_owner": org.login, "new_name": name}
    alice.http.post(f"{repo.path}/transfer", json=request).expect_ok()

    moved = world.eventually(lambda: alice.http.get(f"/repos/{org.login}/{name}").doc())
    expect("the id under the new name", moved.number("id")).equals(repo.id)
