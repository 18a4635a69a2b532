"""An invitation gives access only as offered, and only while it stands."""

import pytest

from conformance.checks.access.granting import direct_grant
from conformance.checks.access.vault import Vault
from conformance.checks.repos.invitations import Invitation
from conformance.client.agent import Agent
from conformance.client.observe import expect_level
from conformance.model.levels import Level
from conformance.world.world import World

NONE, READ, WRITE, ADMIN = Level


@pytest.mark.requirement("ACCESS-023")
def test_a_withdrawn_invitation_is_void(world: World, alice: Agent, dave: Agent) -> None:
    offer = Invitation.send(world.unshared(), by=alice, to=dave)

    offer.withdraw(by=alice).if_offered("withdrawing an invitation by its id")

    offer.expect_void()


@pytest.mark.requirement("ACCESS-025")
def test_an_invitee_cannot_raise_the_offer(alice: Agent, dave: Agent) -> None:
    offer = Invitation.send(alice.create_repo(), by=alice, to=dave, level=WRITE)
    wish = {"permissions": "admin", "permission": "admin"}

    dave.http.patch(f"{offer.repo.path}/invitations/{offer.id}", json=wish).expect_refusal()
    if not dave.http.patch(offer.path, json=wish).ok:
        offer.accept()

    expect_level(dave, offer.repo, WRITE, "as invited")


@pytest.mark.requirement("ACCESS-040")
def test_only_an_admin_lists_invitations(world: World, bob: Agent) -> None:
    vault = Vault(world, world.org())
    path, regrant = f"{vault.repo.path}/invitations", direct_grant(vault, bob)

    for level in (READ, WRITE):
        regrant(level)
        bob.http.get(path).expect(403, 404)

    regrant(ADMIN)
    bob.http.get(path).expect_ok()
