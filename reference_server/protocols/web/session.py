"""Who is looking. Only pages read the cookie, and it holds no token."""

from flask import g, request

from reference_server.protocols.caller import site, store
from reference_server.services import sessions
from reference_server.services.context import Context

COOKIE = "clawmem_session"


def viewer() -> Context:
    """The context of a page. A session that has ended is the same as none."""
    ctx: Context | None = g.get("viewer")
    if ctx is None:
        actor = sessions.resume(store(), request.cookies.get(COOKIE, ""))
        ctx = g.viewer = Context(store(), actor, site().web.partition("://")[2])
    return ctx
