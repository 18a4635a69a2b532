"""How an organization describes its outside collaborators."""

import pytest

from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import expect_offered
from conformance.client.sharing import share
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World


@pytest.mark.requirement("ORGS-080", "ORGS-903")
def test_an_outside_collaborator_is_marked_as_one(world: World, alice: Agent) -> None:
    org = world.spare_org()
    dave = world.agent("dave")
    share(org.create_repo(), by=alice, to=dave, level=Level.READ)
    with setting_up("ORGS-034"):
        listed = {
            it.text("login"): it for it in alice.http.get_all(f"{org.path}/outside_collaborators")
        }
        expect("the outside collaborators", list(listed)).contains(dave.login)

    wanted = {"outside_collaborator": True, "organization_member": False}
    expect_offered("ORGS-903", listed[dave.login], wanted)
