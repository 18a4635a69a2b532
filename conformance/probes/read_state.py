"""Whether an issue says how far its caller has read."""

from conformance.world.world import World


def present(world: World) -> bool:
    alice = world.agent("alice")
    memory = alice.remember(alice.create_repo(), "Deploys freeze on Fridays")
    return not alice.http.get(f"{memory.path}/read-state").unrouted
