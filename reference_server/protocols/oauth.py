"""OAuth's device flow: the two routes that a device calls."""

from flask import Blueprint, Response, request
from msgspec import Struct

from reference_server.domain import inputs
from reference_server.domain.accounts import LIFETIME_SECONDS, POLL_SECONDS, NoToken
from reference_server.protocols.caller import site, store
from reference_server.protocols.rest.replies import Json, reply
from reference_server.protocols.rest.requests import json_body
from reference_server.services.accounts import devices

VERIFICATION_PATH = "/login/device"
MAX_FORM_BYTES = 64 * 1024
_DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
_SCOPE = "repo,read:org,read:user"  # Tokens have no scopes, but clients look for these.

blueprint = Blueprint("oauth", __name__, url_prefix="/login")


class _Poll(Struct):
    device_code: inputs.Name = ""
    grant_type: inputs.Name = _DEVICE_GRANT


@blueprint.post("/device/code")
def issue_codes() -> Response:
    codes, page = devices.begin(store()), site().web + VERIFICATION_PATH
    return _uncached(
        {
            **codes._asdict(),
            "verification_uri": page,
            "verification_uri_complete": f"{page}?user_code={codes.user_code}",
            "expires_in": LIFETIME_SECONDS,
            "interval": POLL_SECONDS,
        }
    )


@blueprint.post("/oauth/access_token")
def issue_token() -> Response:
    request.max_content_length = MAX_FORM_BYTES
    poll = inputs.parse(json_body() if request.is_json else request.values.to_dict(), _Poll)
    if poll.grant_type != _DEVICE_GRANT:
        raise NoToken("unsupported_grant_type", f"grant_type must be {_DEVICE_GRANT}")
    token = devices.redeem(store(), poll.device_code)
    return _uncached({"access_token": token.secret, "token_type": "bearer", "scope": _SCOPE})


@blueprint.errorhandler(NoToken)
def _no_token(refusal: NoToken) -> Response:
    """With status 200, as on GitHub."""
    return _uncached({"error": refusal.code, "error_description": refusal.message})


def _uncached(data: Json) -> Response:
    return reply(data, headers={"Cache-Control": "no-store"})
