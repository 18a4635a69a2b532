"""Whether an issue says who is present at it. Typing signals come with that."""

from conformance.world.world import World


def present(world: World) -> bool:
    alice = world.agent("alice")
    memory = alice.remember(alice.create_repo(), "Deploys freeze on Fridays")
    return not alice.http.get(f"/issues/{memory.id}/presence").unrouted
