"""The page on which a person approves or rejects a device's code."""

from flask import Response, request

from reference_server.domain.accounts import Decision
from reference_server.domain.errors import Refusal, Unauthenticated
from reference_server.protocols.caller import presented_token, store
from reference_server.protocols.oauth import MAX_FORM_BYTES, VERIFICATION_PATH
from reference_server.protocols.rest.errors import status_of
from reference_server.protocols.web.replies import page
from reference_server.protocols.web.routes import web
from reference_server.services.accounts import devices, identity
from reference_server.services.context import Context


@web.get(VERIFICATION_PATH)
def device_form() -> Response:
    return _page()


@web.post(VERIFICATION_PATH)
def decide_on_device() -> Response:
    request.max_content_length = MAX_FORM_BYTES
    decision: Decision = "rejected" if "reject" in request.form else "approved"
    try:
        ctx = Context(store(), identity.authenticate(store(), _deliberate_token()))
        devices.decide(ctx, request.form.get("user_code", ""), decision, repeatable=True)
    except Refusal as refusal:
        return _page(status_of(refusal), problem=refusal.message)
    return _page(decision=decision, login=ctx.user.login)


def _deliberate_token() -> str:
    """Never the cookie or Basic credentials, which a browser adds to other sites' forms too."""
    is_basic = request.headers.get("Authorization", "").lower().startswith("basic")
    token = request.form.get("token", "").strip() or (None if is_basic else presented_token())
    if not token:
        raise Unauthenticated("A token is needed, to say which account decides")
    return token


def _page(status: int = 200, **shown: str) -> Response:
    user_code = request.values.get("user_code", "")
    return page("device.html", status, title="Sign in a device", user_code=user_code, **shown)
