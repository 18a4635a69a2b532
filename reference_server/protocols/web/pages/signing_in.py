"""Signing in with a token, and out again."""

import re
from contextlib import suppress

from flask import redirect, request
from werkzeug import Response

from reference_server.domain.errors import Unauthenticated
from reference_server.protocols.web import addresses, session
from reference_server.protocols.web.replies import page
from reference_server.protocols.web.routes import web

_OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")
_MAX_FORM_BYTES = 2**20
# What comes along when a token is copied from a header or a settings file.
_WRAPPING = " \t\r\n\"'\ufeff\u200b\xa0"


@web.get("/login")
def sign_in_form() -> Response:
    return _form(200, None)


@web.post("/login")
def sign_in() -> Response:
    request.max_content_length = _MAX_FORM_BYTES
    secret = request.form.get("token", "").strip(_WRAPPING).rpartition(" ")[2]
    try:
        return session.begin(secret, redirect(_destination(), 303))
    except Unauthenticated:
        return _form(401, "This server does not know that token, or it has expired.")


@web.before_request
def _follow_console_link() -> Response | None:
    """A plugin's link to its console carries a token, which must not stay in the address."""
    if request.method != "GET" or "token" not in request.args:
        return None
    onward = redirect(addresses.here(token=None), 303)
    if request.headers.get("Sec-Fetch-Site") != "cross-site":  # Or any site could sign one in.
        with suppress(Unauthenticated):
            return session.begin(request.args["token"], onward)
    return onward


@web.post("/logout")
def sign_out() -> Response:
    return session.end(redirect("/login", 303))


def _form(status: int, problem: str | None) -> Response:
    return page("sign_in.html", status, title="Sign in", problem=problem, next=_destination())


def _destination() -> str:
    wanted = request.values.get("next", "")
    return wanted if _OWN_PAGE.fullmatch(wanted) else "/"
