"""Who is looking. Only pages read the cookie, and it holds no token."""

from contextlib import suppress

from flask import g, request

from reference_server.domain.errors import Unauthenticated
from reference_server.protocols.caller import context, site, store
from reference_server.services.context import Context
from reference_server.services.inspector import sessions

COOKIE = "clawmem_session"


def viewer() -> Context:
    """From the cookie, or else a header. Credentials that have lapsed are the same as none."""
    ctx: Context | None = g.get("viewer")
    if ctx is None:
        actor = sessions.resume(store(), request.cookies.get(COOKIE, ""))
        with suppress(Unauthenticated):
            actor = actor or context().actor
        ctx = g.viewer = Context(store(), actor, site().web.partition("://")[2])
    return ctx
