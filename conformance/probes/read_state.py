"""Whether an issue says how far its caller has read."""

from conformance.errors import setting_up
from conformance.probes.asking import any_answers
from conformance.world.world import World

_READS = ("read-state", "unread-count", "participants/read-state")


def present(world: World) -> bool:
    alice = world.agent("alice")
    memory = alice.remember(alice.create_repo(), "Deploys freeze on Fridays")
    mark = {"last_read_comment_id": alice.comment(memory, "Confirmed").id}
    reads = [f"{memory.path}/{route}" for route in _READS]
    with setting_up("WORKSPACE-010"):
        return any_answers(world, reads, {f"{memory.path}/read": mark})
