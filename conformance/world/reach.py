"""Which routes a run has seen succeed, and which it has found missing."""

from conformance.client.routes import UNROUTED, route_of
from conformance.client.transcript import Transcript
from conformance.spec.operations import operations
from conformance.world.ledger import Ledger
from conformance.world.run import Run

_REACHED = "reached"
_AWAITED = "awaited-in-vain"


def note_reach(run: Run, transcript: Transcript) -> None:
    Ledger(run.folder).add(_REACHED, list(_served(run, transcript)))


def reached(run: Run) -> set[str]:
    return {route for routes in Ledger(run.folder).entries(_REACHED, list[str]) for route in routes}


def reach(run: Run) -> dict[str, bool]:
    """Whether each operation of the OpenAPI document has succeeded."""
    routes = reached(run)
    return {str(operation): str(operation) in routes for operation in operations().values()}


def unrouted(run: Run, transcript: Transcript, exchange: int | None) -> str | None:
    """The route, if the reply at fault is how a backend says that it lacks one."""
    reply = transcript.reply_behind(exchange)
    if reply is None or reply.status not in UNROUTED:
        return None
    route = route_of(run.target, reply.method, reply.target)
    return None if route in _served(run, transcript) else route


def note_awaited_in_vain(run: Run, route: str) -> None:
    Ledger(run.folder).add(_AWAITED, route)


def is_missing(run: Run, route: str) -> bool:
    """A path that names something may be 404 until that thing arrives, so it gets one wait."""
    hopeless = "{" not in route or route in Ledger(run.folder).entries(_AWAITED, str)
    return hopeless and route not in reached(run)


def _served(run: Run, transcript: Transcript) -> set[str]:
    routes = (route_of(run.target, method, url) for method, url in transcript.served.copy())
    return {route for route in routes if route}
