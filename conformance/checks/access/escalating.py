"""Nobody raises their own level."""

import pytest

from conformance.checks.access.granting import Holding, direct_grant, each_source
from conformance.checks.access.vault import Vault
from conformance.checks.orgs.standing import make_maintainer, repo_of
from conformance.client.agent import Agent
from conformance.client.observe import expect_level
from conformance.model.levels import Level
from conformance.world.world import World

NONE, READ, WRITE, ADMIN = Level
AS_ADMIN = {"permission": "admin"}


@pytest.mark.requirement("ACCESS-025")
@each_source
def test_nobody_grants_themselves_admin(world: World, bob: Agent, holding: Holding) -> None:
    for vault, level in holding(world, bob, (READ, WRITE)):
        path = f"{vault.repo.path}/collaborators/{bob.login}"

        bob.http.put(path, json=AS_ADMIN).expect_refusal()

        pending = vault.owner.http.get(f"{vault.repo.path}/invitations")
        for invitation in pending.docs() if pending.ok else ():
            bob.http.patch(f"/user/repository_invitations/{invitation.number('id')}")
        expect_level(bob, vault.repo, level, "after asking for more")
    direct_grant(vault, bob)(ADMIN)


@pytest.mark.requirement("ACCESS-025")
def test_a_maintainer_cannot_raise_the_team_s_grant(world: World, bob: Agent) -> None:
    org = world.org()
    shared, hidden, team = org.create_repo(), repo_of(world, org), org.create_team()
    make_maintainer(world, team, bob)
    team.grant(shared, WRITE)

    for repo, level in ((shared, WRITE), (hidden, NONE)):
        bob.http.put(f"{team.path}/repos/{repo.full_name}", json=AS_ADMIN).expect_refusal()

        expect_level(bob, repo, level, "after asking for more for the team")
    team.grant(shared, ADMIN)


@pytest.mark.requirement("ACCESS-025")
def test_a_member_cannot_join_a_team_unasked(world: World, bob: Agent) -> None:
    vault = Vault(world, world.org())
    team = vault.organization.create_team()
    team.grant(vault.repo, ADMIN)

    bob.http.put(f"{team.path}/memberships/{bob.login}", json={"role": "member"}).expect_refusal()

    expect_level(bob, vault.repo, NONE, "after asking to join the team")
    team.add(bob)


@pytest.mark.requirement("ACCESS-025")
def test_nobody_admits_or_promotes_themselves(world: World) -> None:
    org = world.spare_org()
    repo, erin = repo_of(world, org), world.outsider_to(org)
    membership = f"{org.path}/memberships/{erin.login}"
    invitation = {"invitee_login": erin.login, "role": "admin"}

    erin.http.put(membership, json={"role": "admin"}).expect_refusal()
    erin.http.post(f"{org.path}/invitations", json=invitation).expect_refusal()
    expect_level(erin, repo, NONE, "after asking to join as an owner")

    org.admit(erin)
    erin.http.put(membership, json={"role": "admin"}).expect_refusal()
    expect_level(erin, repo, NONE, "after asking to become an owner")


@pytest.mark.requirement("ACCESS-025")
def test_a_writer_cannot_take_the_repository(world: World, bob: Agent) -> None:
    vault = Vault(world)
    direct_grant(vault, bob)(WRITE)

    bob.http.post(f"{vault.repo.path}/transfer", json={"new_owner": bob.login}).expect_refusal()

    expect_level(bob, vault.repo, WRITE, "after asking for the repository")
