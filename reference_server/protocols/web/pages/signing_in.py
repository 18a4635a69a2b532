"""Signing in with a token, and out again."""

import re

from flask import redirect, request
from werkzeug import Response

from reference_server.domain.errors import Unauthenticated
from reference_server.protocols.caller import store
from reference_server.protocols.web.replies import page
from reference_server.protocols.web.routes import web
from reference_server.protocols.web.session import COOKIE
from reference_server.services.inspector import sessions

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
        session = sessions.begin(store(), secret)
    except Unauthenticated:
        return _form(401, "This server does not know that token, or it has expired.")
    response = redirect(_destination(), 303)
    response.set_cookie(COOKIE, session, httponly=True, samesite="Lax", secure=request.is_secure)
    return response


@web.post("/logout")
def sign_out() -> Response:
    response = redirect("/login", 303)
    response.delete_cookie(COOKIE)
    return response


def _form(status: int, problem: str | None) -> Response:
    return page("sign_in.html", status, title="Sign in", problem=problem, next=_destination())


def _destination() -> str:
    wanted = request.values.get("next", "")
    return wanted if _OWN_PAGE.fullmatch(wanted) else "/"
