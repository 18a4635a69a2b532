"""Asking who belongs where, and which team has which repository."""

from contextlib import nullcontext

import pytest

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, listed
from conformance.client.sharing import Team
from conformance.errors import holding_to
from conformance.world.world import World


@pytest.mark.requirement("ORGS-047")
def test_asking_about_a_member(world: World, alice: Agent, bob: Agent, stranger: Agent) -> None:
    members = f"{world.org().path}/members"

    alice.http.get(f"{members}/{bob.login}").expect(204)
    alice.http.get(f"{members}/{stranger.login}").expect(404)
    stranger.http.get(f"{members}/{bob.login}").expect(302, 404)


@pytest.mark.requirement("ORGS-048")
def test_own_memberships_by_state(world: World) -> None:
    org = world.spare_org()
    erin = world.outsider_to(org)
    own = f"/user/memberships/orgs/{org.login}"

    def expect_listed_as(*wanted: str) -> None:
        for state in ("pending", "active"):
            found = erin.http.get_all("/user/memberships/orgs", {"state": state})
            is_listed = org.login in pluck(found, "organization.login")
            expect(f"being listed as {state}", is_listed).equals(state in wanted)

    org.owner.http.put(f"{org.path}/memberships/{erin.login}", json={"role": "member"}).expect_ok()
    expect_listed_as("pending")
    expect_fields("the membership", erin.http.get(own).doc(), {"state": "pending"})
    erin.http.patch(own, json={"state": "active"}).expect_ok()
    expect_listed_as("active")
    erin.http.delete(f"{org.path}/memberships/{erin.login}").expect_ok()
    expect_listed_as()


@pytest.mark.requirement("ORGS-049")
def test_a_team_starts_with_maintainers(
    world: World, alice: Agent, bob: Agent, carol: Agent
) -> None:
    org = world.org()
    request = {"name": world.name(), "privacy": "closed", "maintainers": [bob.login]}

    team = Team(org, alice.http.post(f"{org.path}/teams", json=request).doc().text("slug"))
    world.afterwards(lambda: team.remove(bob))

    expect("bob's teams", listed(bob, "/user/teams", "slug")).contains(team.slug)
    expect("carol's teams", listed(carol, "/user/teams", "slug")).lacks(team.slug)
    team.add(carol)
    for role, holder in (("maintainer", bob), ("member", carol)):
        logins = pluck(alice.http.get_all(f"{team.path}/members", {"role": role}), "login")
        expect(f"each {role}", [it for it in logins if it != alice.login]).equals([holder.login])


@pytest.mark.requirement("ORGS-051")
def test_an_invitation_shows_its_teams(world: World, alice: Agent) -> None:
    org = world.spare_org()
    erin, team, other = world.outsider_to(org), org.create_team(), org.create_team()
    request = {"invitee_id": erin.http.get("/user").doc().number("id"), "team_ids": [team.id()]}

    key = alice.http.post(f"{org.path}/invitations", json=request).doc().number("id")

    slugs = listed(alice, f"{org.path}/invitations/{key}/teams", "slug")
    expect("the invitation's teams", slugs).equals([team.slug])
    seat = alice.http.get(f"{team.path}/memberships/{erin.login}").doc()
    expect_fields("the membership", seat, {"state": "pending", "role": "member"})
    alice.http.get(f"{other.path}/memberships/{erin.login}").expect(404)


@pytest.mark.requirement("ORGS-063", "ORGS-903")
def test_only_the_invitee_is_pending(world: World, alice: Agent, stranger: Agent) -> None:
    org, other = world.spare_org(), world.org()
    erin, team = world.outsider_to(org), org.create_team()
    other.shut_out(erin)

    team.add(erin)

    for path in (org.path, team.path):
        pending = alice.http.get(f"{path}/memberships/{erin.login}").doc()
        expect_fields("erin's membership", pending, {"state": "pending"})
    for place, who in ((org, stranger), (team, stranger), (other, erin)):
        reply = alice.http.get(f"{place.path}/memberships/{who.login}")
        with holding_to("ORGS-903") if reply.ok else nullcontext():
            reply.expect(404)
