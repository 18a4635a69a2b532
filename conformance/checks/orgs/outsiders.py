"""How an organization describes its outside collaborators."""

import pytest

from conformance.checks.orgs.standing import with_collaborators
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import expect_offered
from conformance.errors import setting_up
from conformance.world.world import World


@pytest.mark.requirement("ORGS-080", "ORGS-903")
def test_an_outside_collaborator_is_marked_as_one(world: World, alice: Agent) -> None:
    org, dave = world.org(), world.agent("dave")
    with_collaborators(world)
    with setting_up("ORGS-034"):
        listed = {
            it.text("login"): it for it in alice.http.get_all(f"{org.path}/outside_collaborators")
        }
        expect("the outside collaborators", list(listed)).contains(dave.login)

    wanted = {"outside_collaborator": True, "organization_member": False}
    expect_offered("ORGS-903", listed[dave.login], wanted)
