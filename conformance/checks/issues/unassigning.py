"""What becomes of an assignment when its access ends."""

import pytest

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.sharing import share, unshare
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World


@pytest.mark.requirement("ISSUES-090")
def test_a_removed_collaborator_is_unassigned(world: World, alice: Agent, bob: Agent) -> None:
    repo = world.unshared()
    share(repo, by=alice, to=bob, level=Level.WRITE)

    def assignees() -> expect:
        return expect(
            "the assignees", pluck(alice.http.get(task.path).doc().docs("assignees"), "login")
        )

    with setting_up("ISSUES-041"):
        task = alice.remember(repo, "A task", assignees=[alice.login, bob.login])
        assignees().holds_exactly([alice.login, bob.login])

    unshare(repo, by=alice, collaborator=bob)

    world.eventually(lambda: assignees().equals([alice.login]))
