"""Nobody raises their own level."""

import pytest

from conformance.checks.access.granting import direct_grant
from conformance.checks.access.matrix import GRANTED, Scene, Stage, across
from conformance.checks.access.subjects import invitations_to
from conformance.checks.orgs.standing import make_maintainer
from conformance.client.agent import Agent
from conformance.client.observe import expect_level
from conformance.model.levels import Level
from conformance.world.world import World

NONE, READ, WRITE, ADMIN = Level
AS_ADMIN = {"permission": "admin"}


@pytest.mark.requirement("ACCESS-025")
@across(GRANTED)
def test_nobody_grants_themselves_admin(world: World, scene: Scene) -> None:
    for build in scene.builds:
        stage = build(world)
        for who in (who for who in stage.standings if who.level < ADMIN):
            path = f"{stage.repo.path}/collaborators/{who.agent.login}"

            who.agent.http.put(path, json=AS_ADMIN).expect_refusal()

            for invitation in invitations_to(stage.repo, who.agent):
                who.agent.http.patch(f"/user/repository_invitations/{invitation}")
            expect_level(who.agent, stage.repo, who.level, "after asking for more")
            direct_grant(stage, who.agent)(ADMIN)


@pytest.mark.requirement("ACCESS-025")
def test_a_maintainer_cannot_raise_the_team_s_grant(world: World, bob: Agent) -> None:
    org = world.org()
    shared, hidden, team = Stage(world, org), Stage(world, org), org.create_team()
    make_maintainer(world, team, bob)
    team.grant(shared.repo, WRITE)

    for stage, level in ((shared, WRITE), (hidden, NONE)):
        bob.http.put(f"{team.path}/repos/{stage.repo.full_name}", json=AS_ADMIN).expect_refusal()

        expect_level(bob, stage.repo, level, "after asking for more for the team")
        team.grant(stage.repo, ADMIN)


@pytest.mark.requirement("ACCESS-025")
def test_a_member_cannot_join_a_team_unasked(world: World, bob: Agent) -> None:
    stage = Stage(world, world.org())
    team = stage.organization.create_team()
    team.grant(stage.repo, ADMIN)

    bob.http.put(f"{team.path}/memberships/{bob.login}", json={"role": "member"}).expect_refusal()

    expect_level(bob, stage.repo, NONE, "after asking to join the team")
    team.add(bob)


@pytest.mark.requirement("ACCESS-025")
def test_nobody_admits_or_promotes_themselves(world: World) -> None:
    org = world.spare_org()
    stage, erin = Stage(world, org), world.outsider_to(org)
    membership = f"{org.path}/memberships/{erin.login}"
    invitation = {"invitee_login": erin.login, "role": "admin"}

    erin.http.put(membership, json={"role": "admin"}).expect_refusal()
    erin.http.post(f"{org.path}/invitations", json=invitation).expect_refusal()
    expect_level(erin, stage.repo, NONE, "after asking to join as an owner")

    org.admit(erin)
    erin.http.put(membership, json={"role": "admin"}).expect_refusal()
    expect_level(erin, stage.repo, NONE, "after asking to become an owner")


@pytest.mark.requirement("ACCESS-025")
def test_a_writer_cannot_take_the_repository(world: World, bob: Agent) -> None:
    stage = Stage(world)
    direct_grant(stage, bob)(WRITE)

    bob.http.post(f"{stage.repo.path}/transfer", json={"new_owner": bob.login}).expect_refusal()

    expect_level(bob, stage.repo, WRITE, "after asking for the repository")
