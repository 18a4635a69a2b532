"""Invitations to an organization, by the routes that ClawMem's plugins use."""

from dataclasses import dataclass
from datetime import timedelta

import pytest

from conformance.checks.orgs.standing import make_maintainer, owners, team_with_its_repo
from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_fields, expect_level, server_time, the_one
from conformance.client.reply import Reply
from conformance.client.sharing import Org
from conformance.errors import holding_to, setting_up
from conformance.model.levels import Level
from conformance.world.world import World

_RECEIVED = "/user/organization_invitations"


def _received(agent: Agent) -> list[Doc]:
    return agent.http.extension("GET", _RECEIVED, params={"per_page": 100}).docs()


def _invitee(invitation: Doc) -> str:
    """Plugins read either field."""
    return invitation.text("login" if invitation.get("login") else "invitee.login")


@dataclass(frozen=True)
class Door:
    """An organization, and someone outside it."""

    org: Org
    guest: Agent

    @property
    def path(self) -> str:
        return f"{self.org.path}/invitations"

    def ask(self, by: Agent, **fields: object) -> Reply:
        return by.http.post(self.path, json={"invitee_login": self.guest.login, **fields})

    @setting_up("ORGS-016")
    def invite(self, **fields: object) -> int:
        return self.ask(self.org.owner, **fields).doc().number("id")

    def accept(self, invitation: int) -> Reply:
        return self.guest.http.extension("PATCH", f"{_RECEIVED}/{invitation}")

    def pending(self) -> list[Doc]:
        """The guest's invitations, as the owner sees them."""
        everyone = self.org.owner.http.get_all(self.path)
        return [each for each in everyone if _invitee(each) == self.guest.login]

    def expect_no_invitation(self) -> None:
        expect("the invitations that the owner sees", self.pending()).equals([])
        inviters = pluck(_received(self.guest), "organization.login")
        expect("the organizations that invite erin", inviters).lacks(self.org.login)

    def expect_outside(self) -> None:
        expect("the members", self.org.members()).lacks(self.guest.login)


@pytest.fixture
def door(world: World) -> Door:
    org = world.org()
    return Door(org, world.outsider_to(org))


def _expect_role_to_make(world: World, role: str, *, owner: bool) -> None:
    org = world.spare_org()
    door = Door(org, world.outsider_to(org))

    invitation = door.ask(org.owner, role=role).doc().number("id")
    door.accept(invitation).expect_ok()

    expect("whether erin is an owner", door.guest.login in owners(org)).equals(owner)
    if not owner:
        expect("the members", org.members()).contains(door.guest.login)


@pytest.mark.requirement("ORGS-016")
def test_an_invitation_is_listed_until_accepted(alice: Agent, door: Door) -> None:
    sent = door.ask(alice, role="direct_member").doc()

    invitation = sent.number("id")
    received = the_one(_received(door.guest), "organization.login", door.org.login)
    for view in (sent, the_one(door.pending(), "id", invitation), received):
        expect("the invitation's id", view.number("id")).equals(invitation)
        expect("its invitee", _invitee(view)).equals(door.guest.login)
        expect("its role", view.text("role")).is_one_of("direct_member", "member")
    door.expect_outside()
    door.accept(invitation).expect_ok()
    door.expect_no_invitation()


@pytest.mark.requirement("ORGS-017")
def test_the_role_admin_makes_an_owner(world: World) -> None:
    _expect_role_to_make(world, "admin", owner=True)


@pytest.mark.requirement("ORGS-018")
@pytest.mark.parametrize("role", ["member", "owner"])
def test_roles_in_the_plugins_words(world: World, role: str) -> None:
    _expect_role_to_make(world, role, owner=role == "owner")


@pytest.mark.requirement("ORGS-019")
def test_accepting_joins_the_invitations_teams(
    world: World, alice: Agent, bob: Agent, door: Door
) -> None:
    org, erin = door.org, door.guest
    first, second, other = org.create_team(), org.create_team(), world.team_of(org, bob)
    repo = org.create_repo()
    second.grant(repo, Level.READ)

    invitation = door.ask(alice, team_ids=[first.id(), second.id()]).doc().number("id")

    expect_level(erin, repo, Level.NONE)
    door.accept(invitation).expect_ok()
    for team, members in ((first, [erin.login]), (second, [erin.login]), (other, [bob.login])):
        expect(f"the members of {team.slug}", team.members()).equals(members)
    expect_level(erin, repo, Level.READ)


@pytest.mark.requirement("ORGS-020")
def test_an_invitation_says_when_it_expires(alice: Agent, door: Door) -> None:
    for fields, days in (({}, 7), ({"expires_in_days": 2}, 2)):
        reply = door.ask(alice, **fields)
        life = reply.doc().time("expires_at") - server_time(reply)
        expect("its life in hours", round(life / timedelta(hours=1))).equals(days * 24)
        alice.http.delete(f"{door.path}/{reply.doc().number('id')}")


@pytest.mark.requirement("ORGS-021")
def test_a_spent_invitation_admits_nobody(world: World, alice: Agent, door: Door) -> None:
    for fate in ("declined", "cancelled", "used"):
        world.note(f"An invitation is {fate}")
        invitation = door.invite()

        if fate == "declined":
            door.guest.http.extension("DELETE", f"{_RECEIVED}/{invitation}").expect_ok()
        elif fate == "cancelled":
            alice.http.delete(f"{door.path}/{invitation}").expect_ok()
        else:
            with setting_up("ORGS-016"):
                door.accept(invitation).expect_ok()
            door.org.remove(door.guest)

        door.expect_no_invitation()
        door.accept(invitation)
        door.expect_outside()


@pytest.mark.requirement("ORGS-022")
def test_an_invitation_is_its_invitees_alone(
    alice: Agent, bob: Agent, door: Door, stranger: Agent
) -> None:
    invitation = door.invite()
    path = f"{_RECEIVED}/{invitation}"

    # Bob is a member already, so a backend that lets him accept spoils no other check.
    for other in (alice, bob):
        expect("the invitations received", pluck(_received(other), "id")).lacks(invitation)
    bob.http.extension("PATCH", path).expect_refusal()
    bob.http.extension("DELETE", path).expect_refusal()
    stranger.http.patch(f"/user/memberships/orgs/{door.org.login}", json={"state": "active"})

    expect("the members", door.org.members()).lacks(stranger.login, door.guest.login)
    door.accept(invitation).expect_ok()


@pytest.mark.requirement("ORGS-023")
def test_only_an_owner_invites(bob: Agent, stranger: Agent, door: Door) -> None:
    for caller in (bob, stranger, door.guest):
        door.ask(caller).expect_refusal()

    door.expect_no_invitation()
    door.expect_outside()

    invitation = door.invite()
    for caller in (bob, stranger):
        caller.http.delete(f"{door.path}/{invitation}").expect_refusal()
    the_one(door.pending(), "id", invitation)
    expect("what a stranger is shown", stranger.http.get(door.path).text).lacks(door.guest.login)


@pytest.mark.requirement("ORGS-024")
def test_a_senseless_invitation_is_refused(
    world: World, alice: Agent, bob: Agent, door: Door
) -> None:
    foreign_team = world.org(Level.READ).create_team().id()

    door.ask(alice, invitee_login=bob.login).expect(409, 422)
    door.ask(alice, invitee_login=world.name()).expect(404, 422)
    door.ask(alice, team_ids=[foreign_team]).expect(404, 422)
    door.ask(alice, role="emperor").expect(422)

    door.expect_no_invitation()

    invitation = door.invite()
    expect_fields("the second invitation", door.ask(alice).doc(), {"id": invitation})
    expect("the pending invitations", pluck(door.pending(), "id")).equals([invitation])


@pytest.mark.requirement("ORGS-053", "ORGS-901")
def test_a_pending_seat_is_withdrawn(world: World) -> None:
    org = world.spare_org()
    erin = world.outsider_to(org)
    kept, withdrawn = org.create_team(erin), org.create_team(erin)

    withdrawn.remove(erin)

    erin.http.patch(f"/user/memberships/orgs/{org.login}", json={"state": "active"}).expect_ok()
    with holding_to("ORGS-901"):
        expect("the team that was left", withdrawn.members()).equals([])
    expect("the other team", kept.members()).equals([erin.login])


@pytest.mark.requirement("ORGS-059")
def test_an_invitation_opens_no_team_of_another_organization(
    world: World, alice: Agent, bob: Agent
) -> None:
    org = world.spare_org()
    door = Door(org, world.outsider_to(org))
    team, repo = team_with_its_repo(world, bob)

    asked = door.ask(alice, team_ids=[team.id()])
    with setting_up("ORGS-016"):
        door.accept(asked.doc().number("id") if asked.ok else door.invite()).expect_ok()

    expect("the other organization's team", team.members()).equals([bob.login])
    expect_level(door.guest, repo, Level.NONE)


@pytest.mark.requirement("ORGS-061")
def test_a_maintainer_invites_nobody(world: World, bob: Agent, door: Door) -> None:
    team, erin = door.org.create_team(), door.guest
    make_maintainer(world, team, bob)

    bob.http.put(f"{team.path}/memberships/{erin.login}", json={"role": "member"}).expect_refusal()

    erin.http.patch(f"/user/memberships/orgs/{door.org.login}", json={"state": "active"})
    door.expect_outside()


@pytest.mark.requirement("ORGS-062")
def test_pending_invitations_do_not_mix(world: World, bob: Agent) -> None:
    org = world.spare_org()
    door = Door(org, world.outsider_to(org))
    bobs, erins = org.create_team(), org.create_team()
    world.shut_out(org, bob)
    Door(org, bob).invite(role="admin", team_ids=[bobs.id()])

    invitation = door.invite(role="direct_member", team_ids=[erins.id()])
    door.accept(invitation).expect_ok()

    expect("the members", org.members()).lacks(bob.login)
    expect("the owners", owners(org)).lacks(door.guest.login)
    expect("the team that bob was invited to", bobs.members()).equals([])
