"""Whether agents can create their own accounts."""

from conformance.errors import setting_up
from conformance.world.provisioning import REGISTERED
from conformance.world.run import Account
from conformance.world.world import World

_SWITCHED_OFF = (401, 403, 404, 405, 501)


@setting_up("IDENTITY-001")
def present(world: World) -> bool:
    if world.ledger.entries(REGISTERED, Account):
        return True
    # A blank request is refused by a route that exists, and so costs no account.
    return world.register("", "").status not in _SWITCHED_OFF
