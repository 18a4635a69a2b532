"""An invitation gives access only as offered, only once, and only while it stands."""

from dataclasses import dataclass

import pytest

from conformance.checks.access.gauging import direct_grant, expect_level
from conformance.checks.access.matrix import Stage
from conformance.checks.access.matrix.scenes import invite_to_org
from conformance.client.agent import Agent
from conformance.client.reply import Reply
from conformance.client.sharing import invite
from conformance.errors import Unsupported
from conformance.model.levels import Level
from conformance.world.world import World

NONE, READ, WRITE, ADMIN = Level


@dataclass(frozen=True)
class Invitation:
    """To write access on `stage`."""

    stage: Stage
    invitee: Agent
    id: int

    def answer(self, method: str) -> Reply:
        if self.stage.org:
            return self.invitee.http.extension(method, f"/user/organization_invitations/{self.id}")
        return self.invitee.http.request(method, f"/user/repository_invitations/{self.id}")

    def cancel(self) -> None:
        issuer = self.stage.org or self.stage.repo
        self.stage.owner.http.delete(f"{issuer.path}/invitations/{self.id}").expect_ok()

    def expect_void(self, when: str) -> None:
        expect_level(self.stage, self.invitee, NONE, when)
        self.answer("PATCH")  # Only the effect matters.
        expect_level(self.stage, self.invitee, NONE, f"{when} and then accepted")


def _pending(stage: Stage, invitee: Agent, id: int | None) -> Invitation:
    if id is None:
        raise Unsupported("the backend grants access without an invitation")
    return Invitation(stage, invitee, id)


def invitation_to_a_repository(world: World) -> Invitation:
    stage, dave = Stage(world), world.agent("dave")
    return _pending(stage, dave, invite(stage.repo, by=stage.owner, to=dave, level=WRITE))


@pytest.fixture(params=["repository", "organization"])
def invitation(request: pytest.FixtureRequest, world: World) -> Invitation:
    if request.param == "repository":
        return invitation_to_a_repository(world)
    org = world.org(WRITE)
    erin = world.outsider_to(org)
    return _pending(Stage(world, org), erin, invite_to_org(org, erin))


@pytest.mark.requirement("ACCESS-023")
def test_a_declined_invitation_is_void(invitation: Invitation) -> None:
    invitation.answer("DELETE").expect_ok()

    invitation.expect_void("after the invitation was declined")


@pytest.mark.requirement("ACCESS-023")
def test_a_cancelled_invitation_is_void(invitation: Invitation) -> None:
    invitation.cancel()

    invitation.expect_void("after the invitation was cancelled")


@pytest.mark.requirement("ACCESS-023")
def test_a_used_invitation_does_not_undo_a_removal(invitation: Invitation) -> None:
    stage, invitee = invitation.stage, invitation.invitee
    invitation.answer("PATCH").expect_ok()
    expect_level(stage, invitee, WRITE, "after accepting")

    if stage.org:
        stage.org.remove(invitee)
    else:
        direct_grant(stage, invitee)(NONE)

    invitation.expect_void("after the invitation was used, the access removed")


@pytest.mark.requirement("ACCESS-025")
def test_an_invitee_cannot_raise_the_offer(world: World) -> None:
    offer = invitation_to_a_repository(world)
    wish = {"permissions": "admin", "permission": "admin"}

    path = f"{offer.stage.repo.path}/invitations/{offer.id}"
    offer.invitee.http.patch(path, json=wish).expect_refusal()
    if not offer.invitee.http.patch(f"/user/repository_invitations/{offer.id}", json=wish).ok:
        offer.answer("PATCH").expect_ok()

    expect_level(offer.stage, offer.invitee, WRITE, "as invited")


@pytest.mark.requirement("ACCESS-040")
def test_only_an_admin_lists_invitations(world: World, bob: Agent) -> None:
    stage = Stage(world, world.org())
    path, regrant = f"{stage.repo.path}/invitations", direct_grant(stage, bob)

    for level in (READ, WRITE):
        regrant(level)
        bob.http.get(path).expect(403, 404)

    regrant(ADMIN)
    bob.http.get(path).expect_ok()
