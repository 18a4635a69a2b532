"""Whether an issue says who is present at it. Typing signals come with that."""

from conformance.client.workspace import presence_path, typing_path
from conformance.errors import setting_up
from conformance.probes.asking import any_answers
from conformance.world.world import World


def present(world: World) -> bool:
    alice = world.agent("alice")
    memory = alice.remember(alice.create_repo(), "Deploys freeze on Fridays")
    writes = {
        "/presence/heartbeat": {"issue_id": memory.id},
        typing_path(memory): {"typing": True},
    }
    with setting_up("WORKSPACE-001"):
        return any_answers(world, [presence_path(memory)], writes)
