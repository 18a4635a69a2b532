"""Whether agents can be bound to humans."""

from conformance.errors import setting_up
from conformance.world.world import World


@setting_up("IDENTITY-101")
def present(world: World) -> bool:
    # An agent is refused by a route that exists, so this needs no human.
    return not world.agent("alice").http.extension("POST", "/agent-invites", json={}).unrouted
