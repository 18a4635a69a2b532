"""Invitations to a repository, on backends that send them. Others grant access at once."""

from dataclasses import dataclass

import pytest

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_level, listed, the_one
from conformance.client.reply import Reply
from conformance.client.sharing import invite, unshare
from conformance.client.things import Repo
from conformance.errors import Unsupported, setting_up
from conformance.model.levels import Level
from conformance.world.world import World

_RECEIVED = "/user/repository_invitations"


@dataclass(frozen=True)
class Invitation:
    repo: Repo
    invitee: Agent
    id: int

    @classmethod
    def send(cls, repo: Repo, *, by: Agent, to: Agent, level: Level = Level.WRITE) -> "Invitation":
        id = invite(repo, by=by, to=to, level=level)
        if id is None:
            raise Unsupported("the backend adds collaborators without inviting them")
        return cls(repo, to, id)

    @property
    def path(self) -> str:
        return f"{_RECEIVED}/{self.id}"

    @setting_up("REPOS-003")
    def accept(self) -> None:
        self.invitee.http.patch(self.path).expect_ok()

    def withdraw(self, *, by: Agent) -> Reply:
        return by.http.delete(f"{self.repo.path}/invitations/{self.id}")

    def expect_void(self) -> None:
        received = listed(self.invitee, _RECEIVED, "repository.full_name")
        expect("the repositories invited to", received).lacks(self.repo.full_name)
        self.invitee.http.patch(self.path)
        expect_level(self.invitee, self.repo, Level.NONE)


@pytest.fixture
def doomed(world: World, alice: Agent, dave: Agent) -> Invitation:
    return Invitation.send(world.unshared(), by=alice, to=dave)


@pytest.fixture
def invitation(alice: Agent, dave: Agent) -> Invitation:
    return Invitation.send(alice.create_repo(), by=alice, to=dave)


@pytest.mark.requirement("REPOS-033")
def test_a_repository_lists_its_pending_invitations(
    alice: Agent, bob: Agent, carol: Agent, dave: Agent, invitation: Invitation
) -> None:
    Invitation.send(invitation.repo, by=alice, to=bob).accept()
    Invitation.send(alice.create_repo(), by=alice, to=carol)

    pending = alice.http.get_all(f"{invitation.repo.path}/invitations")

    expect("the invitees", pluck(pending, "invitee.login")).equals([dave.login])
    expect("the ids", pluck(pending, "id")).equals([invitation.id])


@pytest.mark.requirement("REPOS-034")
def test_a_declined_invitation_is_void(alice: Agent, dave: Agent, doomed: Invitation) -> None:
    other = Invitation.send(alice.create_repo(), by=alice, to=dave)

    dave.http.delete(doomed.path).expect_ok()

    doomed.expect_void()
    dave.http.patch(other.path).expect_ok()


@pytest.mark.requirement("REPOS-035")
def test_a_used_invitation_does_not_let_someone_back_in(
    world: World, alice: Agent, dave: Agent, doomed: Invitation
) -> None:
    doomed.accept()
    unshare(doomed.repo, by=alice, collaborator=dave)
    with setting_up("REPOS-004"):
        world.once_revoked(lambda: dave.http.get(doomed.repo.path).expect_refusal())

    doomed.expect_void()


@pytest.mark.requirement("REPOS-047")
def test_removal_cancels_a_pending_invitation(
    alice: Agent, dave: Agent, doomed: Invitation
) -> None:
    alice.http.delete(f"{doomed.repo.path}/collaborators/{dave.login}").expect_ok()

    doomed.expect_void()


@pytest.mark.requirement("REPOS-037")
def test_an_invitation_is_its_invitees_alone(
    alice: Agent, bob: Agent, dave: Agent, invitation: Invitation
) -> None:
    repo = invitation.repo

    for other in (alice, bob):
        with setting_up("REPOS-032"):
            received = listed(other, _RECEIVED, "repository.full_name")
        expect("the repositories invited to", received).lacks(repo.full_name)
        other.http.patch(invitation.path).expect_refusal()
    bob.http.delete(invitation.path).expect_refusal()

    expect_level(bob, repo, Level.NONE)
    dave.http.patch(invitation.path).expect_ok()
    dave.http.get(repo.path).expect_ok()


@pytest.mark.requirement("REPOS-038")
def test_a_second_invitation_replaces_the_first(
    alice: Agent, dave: Agent, invitation: Invitation
) -> None:
    repo = invitation.repo

    second = Invitation.send(repo, by=alice, to=dave, level=Level.READ)

    the_one(dave.http.get_all(_RECEIVED), "repository.full_name", repo.full_name)
    second.accept()
    dave.http.patch(invitation.path)
    expect_level(dave, repo, Level.READ)


@pytest.mark.requirement("REPOS-042")
def test_a_changed_invitation_grants_the_new_level(world: World, alice: Agent, bob: Agent) -> None:
    repo = world.org().create_repo()  # GitHub has no levels on a personal one.
    key = invite(repo, by=alice, to=bob, level=Level.ADMIN)
    if key is None:
        raise Unsupported("access is granted without an invitation")

    changed = alice.http.patch(f"{repo.path}/invitations/{key}", json={"permissions": "write"})

    if changed.status in (404, 405):
        raise Unsupported("an invitation cannot be changed")
    changed.expect_ok()
    bob.http.patch(f"/user/repository_invitations/{key}").expect_ok()
    expect_level(bob, repo, Level.WRITE, "after the change")
