"""Access when a repository changes its visibility, its owner or its name."""

from dataclasses import replace

import pytest

from conformance.checks.access.granting import direct_grant, team_grant
from conformance.checks.access.vault import Vault
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import expect_level
from conformance.client.sharing import invite
from conformance.client.things import Repo
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World

NONE, READ, WRITE, ADMIN = Level


def _search(vault: Vault, agent: Agent, repo: Repo) -> expect:
    query = f"{vault.cue} repo:{repo.full_name} is:issue"
    return expect("a search", agent.http.get("/search/issues", params={"q": query}).text)


def _expect_hidden(vault: Vault, agent: Agent, repo: Repo) -> None:
    """Nothing shows under `repo`'s name, which may be a former one."""
    for path in (repo.path, f"{repo.path}/issues", f"{repo.path}/issues/{vault.memory.number}"):
        reply = agent.http.get(path, follow=True).expect_refusal()
        expect("the refusal", reply.text).lacks(vault.secret)
    _search(vault, agent, repo).lacks(vault.secret)


def _transfer(vault: Vault, new_owner: str) -> Repo:
    """Move the vault along with its repository, and return the repository as it was."""
    former, body = vault.memory.repo, {"new_owner": new_owner}  # With something in it to hide.
    vault.repo = replace(former, owner=new_owner)
    vault.owner.http.post(f"{former.path}/transfer", json=body).expect_ok()
    vault.world.eventually(lambda: vault.owner.http.get(vault.repo.path).expect_ok())
    return former


@pytest.mark.requirement("ACCESS-030")
def test_turning_private_ends_searching(world: World, bob: Agent, stranger: Agent) -> None:
    vault = Vault(world, private=False)
    direct_grant(vault, bob)(WRITE)
    repo, anonymous = vault.memory.repo, Agent("", world.anonymous, world.name)
    with setting_up("SEARCH-001"):
        world.eventually(lambda: _search(vault, stranger, repo).contains(vault.secret))
    with world.quota_permitting():
        _search(vault, anonymous, repo)  # Lets a backend cache it, if it is going to.

    vault.owner.http.patch(repo.path, json={"private": True}).expect_ok()

    for outsider in (stranger, anonymous):
        with world.quota_permitting():
            _search(vault, outsider, repo).lacks(vault.secret)
    expect_level(bob, repo, WRITE, "after the repository turned private")


@pytest.mark.requirement("ACCESS-031")
def test_a_transfer_ends_the_old_default(world: World, bob: Agent) -> None:
    vault = Vault(world, world.org(WRITE))
    expect_level(bob, vault.repo, WRITE, "by default")

    former = _transfer(vault, world.org().login)

    expect_level(bob, vault.repo, NONE, "after a transfer to an organization whose default is none")
    _expect_hidden(vault, bob, former)


@pytest.mark.requirement("ACCESS-031")
def test_a_transfer_ends_the_old_teams_grants(world: World, bob: Agent) -> None:
    vault = Vault(world, world.org())
    team_grant(vault, bob)(ADMIN)
    expect_level(bob, vault.repo, ADMIN, "by team")

    _transfer(vault, world.org(READ).login)

    expect_level(bob, vault.repo, READ, "after a transfer to an organization whose default is read")


@pytest.mark.requirement("ACCESS-031")
def test_a_transfer_brings_the_new_default(world: World, bob: Agent, stranger: Agent) -> None:
    vault = Vault(world)
    expect_level(bob, vault.repo, NONE, "before the transfer")

    former = _transfer(vault, world.org(WRITE).login)

    expect_level(
        bob, vault.repo, WRITE, "after a transfer to an organization whose default is write"
    )
    expect_level(stranger, vault.repo, NONE, "outside the new organization")
    _expect_hidden(vault, stranger, former)


@pytest.mark.requirement("ACCESS-032")
@pytest.mark.parametrize("fate", ["deleted", "renamed"])
def test_a_reused_name_inherits_no_grant(
    world: World, carol: Agent, dave: Agent, fate: str
) -> None:
    old = Vault(world, world.org())
    name = old.repo.name
    team_grant(old, carol)(WRITE)
    invitation = invite(old.repo, by=old.owner, to=dave, level=WRITE)
    expect_level(carol, old.repo, WRITE, "as granted")

    if fate == "deleted":
        old.owner.http.delete(old.repo.path).expect_ok()
    else:
        renamed = old.owner.http.patch(old.repo.path, json={"name": world.name()})
        old.repo = Repo.of(renamed.doc())
    new = Vault(world, old.org, name=name)
    if invitation is not None:
        dave.http.patch(f"/user/repository_invitations/{invitation}")

    for holder in (carol, dave):
        expect_level(holder, new.repo, NONE, f"on a new repository with the name of the {fate} one")
        if fate == "renamed":
            expect_level(holder, old.repo, WRITE, "under the new name")
