"""Who is looking. Only pages read the cookie, and it holds no token."""

from contextlib import suppress

from flask import g, request
from werkzeug import Response

from reference_server.domain.errors import Unauthenticated
from reference_server.protocols.caller import context, site, store
from reference_server.services.context import Context
from reference_server.services.inspector import sessions


def viewer() -> Context:
    """From the cookie, or else a header. Credentials that have lapsed are the same as none."""
    ctx: Context | None = g.get("viewer")
    if ctx is None:
        actor = sessions.resume(store(), request.cookies.get(_cookie(), ""))
        with suppress(Unauthenticated):
            actor = actor or context().actor
        ctx = g.viewer = Context(store(), actor, site().web.partition("://")[2])
    return ctx


def begin(token: str, response: Response) -> Response:
    session = sessions.begin(store(), token)
    _forget()
    response.set_cookie(_cookie(), session, httponly=True, samesite="Lax", secure=request.is_secure)
    return response


def end(response: Response) -> Response:
    _forget()
    response.delete_cookie(_cookie())
    return response


def _forget() -> None:
    if session := request.cookies.get(_cookie()):
        sessions.end(store(), session)


def _cookie() -> str:
    """A browser shares cookies between the ports of a host, so each port has its own name."""
    port = request.host.rpartition(":")[2]
    return f"clawmem_session_{port}" if port.isdecimal() else "clawmem_session"
