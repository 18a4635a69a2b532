"""Asks the routes of a capability, until one shows that it is there."""

from collections.abc import Mapping, Sequence

from conformance.world.world import World


def any_answers(world: World, reads: Sequence[str], writes: Mapping[str, object]) -> bool:
    """`writes` go first, since a read may be 404 while there is nothing to read."""
    owner = world.agent("alice").http
    if any(not owner.post(path, json=body).unrouted for path, body in writes.items()):
        return True
    if any(not owner.get(path).unrouted for path in reads):
        return True
    return any(outsider.http.get(path).ok for outsider in world.outsiders() for path in reads)
