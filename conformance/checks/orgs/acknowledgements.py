"""Changes of access that a backend need not offer. What is acknowledged must be done."""

import pytest

from conformance.checks.orgs.standing import (
    DEFAULT,
    owners,
    repo_of,
    restore_default_afterwards,
)
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import expect_level
from conformance.errors import Unsupported, setting_up
from conformance.model.levels import Level
from conformance.world.world import World


@pytest.mark.requirement("ORGS-057")
def test_an_acknowledged_demotion_ends_ownership(world: World, alice: Agent) -> None:
    org = world.spare_org()
    erin, repo = world.outsider_to(org), repo_of(world, org)
    org.admit(erin)
    membership = f"{org.path}/memberships/{erin.login}"
    alice.http.put(membership, json={"role": "admin"}).if_offered("changing a member's role")
    expect("the owners", owners(org)).contains(erin.login)
    erin.http.get(repo.path)  # So that any cache of the backend holds her access.

    alice.http.put(membership, json={"role": "member"}).if_offered("demoting an owner")

    expect_level(erin, repo, Level.NONE, "after the demotion")
    erin.http.put(membership, json={"role": "admin"}).expect_refusal()


@pytest.mark.requirement("ORGS-058")
def test_an_acknowledged_default_applies(world: World, alice: Agent) -> None:
    org = world.spare_org()
    erin, repo = world.outsider_to(org), repo_of(world, org)
    org.admit(erin)
    restore_default_afterwards(world, org)

    alice.http.patch(org.path, json={DEFAULT: "write"}).if_offered("changing the default")
    # A backend may pass over a field that it does not edit. Its organization then says so.
    if alice.http.get(org.path).doc().get(DEFAULT) != "write":
        raise Unsupported("an edit does not change an organization's default permission")
    expect_level(erin, repo, Level.WRITE, "by the new default")

    for level in (Level.READ, Level.NONE):
        alice.http.patch(org.path, json={DEFAULT: level.word}).if_offered("lowering the default")

        expect_level(erin, repo, level, "after the default was lowered")


@pytest.mark.requirement("ORGS-060")
def test_an_acknowledged_departure_ends_membership(world: World) -> None:
    org = world.org(Level.READ)
    erin, repo = world.outsider_to(org), repo_of(world, org)
    org.admit(erin)
    with setting_up("ORGS-001"):
        erin.http.get(repo.path).expect_ok()

    erin.http.delete(f"{org.path}/memberships/{erin.login}").if_offered("leaving an organization")

    expect("the members", org.members()).lacks(erin.login)
    expect_level(erin, repo, Level.NONE, "after leaving")
