"""What `clawmem_conformance.Server` may ask of the server that it started.

These routes exist only when that program has passed a key, and answer only to that key.
"""

from hmac import compare_digest

from flask import Blueprint, Flask, Response

from reference_server.domain.errors import NotFound
from reference_server.protocols.caller import presented_token, store
from reference_server.protocols.rest.identity import registered
from reference_server.protocols.rest.requests import body
from reference_server.services import identity
from reference_server.services.context import Context

PREFIX = "/_control"  # No login starts with an underscore.


def install(app: Flask, key: str) -> None:
    control = Blueprint("control", __name__, url_prefix=PREFIX)

    @control.before_request
    def require_key() -> None:
        if not compare_digest((presented_token() or "").encode(), key.encode()):
            raise NotFound

    @control.post("/humans")
    def register_human() -> Response:
        draft = body(identity.NewAgent, "User")
        return registered(identity.register(Context(store()), draft, "human"))

    app.register_blueprint(control)
