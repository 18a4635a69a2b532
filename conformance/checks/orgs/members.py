"""Joining and leaving an organization, and roles in it. Only erin's standing ever changes."""

import pytest

from conformance.checks.orgs.standing import owners, repo_of
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, expect_level, listed, the_one
from conformance.client.sharing import share
from conformance.errors import Unsupported, setting_up
from conformance.model.levels import Level
from conformance.world.world import World


@pytest.mark.requirement("ORGS-002")
def test_accepting_an_invitation_makes_a_member(world: World, alice: Agent) -> None:
    org = world.org()
    erin = world.outsider_to(org)
    expect("the members at first", org.members()).lacks(erin.login)

    org.admit(erin)

    members = alice.http.get_all(f"{org.path}/members")
    for member in (alice, erin):
        the_one(members, "login", member.login)


@pytest.mark.requirement("ORGS-007")
@pytest.mark.parametrize("route", ["members", "memberships"])
def test_a_removed_member_loses_the_default(
    world: World, alice: Agent, bob: Agent, route: str
) -> None:
    org = world.org(Level.READ)
    erin = world.outsider_to(org)
    repo = repo_of(world, org)
    org.admit(erin)
    with setting_up("ORGS-001"):
        erin.http.get(repo.path).expect_ok()

    alice.http.delete(f"{org.path}/{route}/{erin.login}").expect_ok()

    erin.http.get(repo.path).expect(403, 404)
    bob.http.get(repo.path).expect_ok()


@pytest.mark.requirement("ORGS-025")
def test_a_membership_is_pending_until_made_active(world: World, alice: Agent) -> None:
    org = world.org()
    erin = world.outsider_to(org)
    membership = f"{org.path}/memberships/{erin.login}"

    offered = alice.http.put(membership, json={"role": "member"}).doc()

    for view in (offered, alice.http.get(membership).doc()):
        expect_fields("the membership", view, {"state": "pending", "role": "member"})
    expect("the members", org.members()).lacks(erin.login)
    accepted = erin.http.patch(f"/user/memberships/orgs/{org.login}", json={"state": "active"})
    expect_fields("the membership", accepted.doc(), {"state": "active"})
    expect("the members", org.members()).contains(erin.login)


@pytest.mark.requirement("ORGS-026")
def test_a_membership_gives_state_and_role(world: World, alice: Agent, bob: Agent) -> None:
    org = world.org()

    for agent, role in ((alice, "admin"), (bob, "member")):
        membership = alice.http.get(f"{org.path}/memberships/{agent.login}").doc()

        expect_fields(
            f"the membership of {agent.login}", membership, {"state": "active", "role": role}
        )


@pytest.mark.requirement("ORGS-027")
def test_members_are_filtered_by_role(world: World, alice: Agent, bob: Agent) -> None:
    admins = alice.http.get_all(f"{world.org().path}/members", {"role": "admin"})

    expect("the owners", pluck(admins, "login")).contains(alice.login)
    expect("the owners", pluck(admins, "login")).lacks(bob.login)


@pytest.mark.requirement("ORGS-029")
def test_only_an_owner_adds_promotes_or_removes(world: World, bob: Agent, stranger: Agent) -> None:
    org = world.org()
    erin = world.outsider_to(org)
    membership = f"{org.path}/memberships/{erin.login}"

    for caller in (bob, stranger, erin):
        caller.http.put(membership, json={"role": "member"}).expect_refusal()
    erin.http.patch(
        f"/user/memberships/orgs/{org.login}", json={"state": "active"}
    ).expect_refusal()

    expect("the members", org.members()).lacks(erin.login)

    org.admit(erin)
    for caller in (bob, stranger, erin):
        caller.http.put(membership, json={"role": "admin"}).expect_refusal()
    for caller in (bob, stranger):
        caller.http.delete(membership).expect_refusal()
        caller.http.delete(f"{org.path}/members/{erin.login}").expect_refusal()
    expect("the members", org.members()).contains(erin.login)
    expect("the owners", owners(org)).lacks(erin.login)
    org.remove(erin)


@pytest.mark.requirement("ORGS-030")
def test_leaving_an_organization_leaves_its_teams(world: World, bob: Agent) -> None:
    org = world.org()
    erin = world.outsider_to(org)
    org.admit(erin)
    repo, team = org.create_repo(), org.create_team(bob, erin)
    team.grant(repo, Level.WRITE)
    with setting_up("ORGS-006"):
        erin.http.get(repo.path).expect_ok()

    for step in (org.remove, org.admit):
        step(erin)

        expect_level(erin, repo, Level.NONE)
        expect("the team's members", team.members()).equals([bob.login])
    expect_level(bob, repo, Level.WRITE)


@pytest.mark.requirement("ORGS-052")
def test_an_outside_collaborator_is_removed_everywhere(world: World, alice: Agent) -> None:
    org = world.spare_org()
    erin = world.outsider_to(org)
    repos, personal = [org.create_repo(), org.create_repo()], alice.create_repo()
    for repo in (*repos, personal):
        share(repo, by=alice, to=erin, level=Level.WRITE)

    removed = alice.http.delete(f"{org.path}/outside_collaborators/{erin.login}")

    if removed.status in (404, 405):
        raise Unsupported("an outside collaborator cannot be removed from all repositories at once")
    removed.expect_ok()
    for repo in repos:
        expect_level(erin, repo, Level.NONE, "after the removal")
    erin.http.get(personal.path).expect_ok()


@pytest.mark.requirement("ORGS-056")
def test_a_member_is_no_outside_collaborator(world: World, alice: Agent) -> None:
    org = world.spare_org()  # A wrong removal here takes nothing from another check.
    erin, repo, dave = world.outsider_to(org), org.create_repo(), world.agent("dave")
    org.admit(erin)
    share(repo, by=alice, to=dave, level=Level.READ)
    outsiders = f"{org.path}/outside_collaborators"

    erin.http.delete(f"{outsiders}/{dave.login}").expect_refusal()
    removed = alice.http.delete(f"{outsiders}/{erin.login}")

    if removed.status in (404, 405):
        raise Unsupported("an outside collaborator cannot be removed from all repositories at once")
    removed.expect(422)
    expect_level(dave, repo, Level.READ, "after a member tried to remove them")


@pytest.mark.requirement("ORGS-012")
def test_an_invitation_does_not_list_an_organization(world: World, alice: Agent) -> None:
    org = world.org()
    erin = world.outsider_to(org)

    alice.http.post(f"{org.path}/invitations", json={"invitee_login": erin.login})

    expect("erin's organizations", listed(erin, "/user/orgs", "login")).lacks(org.login)
    the_one(alice.http.get_all("/user/orgs"), "login", org.login)
