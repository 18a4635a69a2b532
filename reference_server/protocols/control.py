"""What `clawmem_conformance.Server` may ask of the server that it started.

These routes exist only when that program has passed a key, and answer only to that key.
"""

from collections.abc import Callable
from hmac import compare_digest

from flask import Blueprint, Flask, Response
from msgspec import Struct

from reference_server.domain.accounts.accounts import AccountKind
from reference_server.domain.errors import NotFound
from reference_server.domain.faults import parse_faults
from reference_server.protocols.caller import presented_token, store
from reference_server.protocols.faults import Injector
from reference_server.protocols.rest.identity import registered
from reference_server.protocols.rest.replies import reply
from reference_server.protocols.rest.requests import body
from reference_server.services.accounts import identity
from reference_server.services.context import Context

PREFIX = "/_control"  # No login starts with an underscore.


class _Faults(Struct):
    faults: tuple[str, ...]
    seed: int


class _Former(Struct):
    former: int


def install(app: Flask, key: str, injector: Injector, reset: Callable[[], None]) -> None:
    control = Blueprint("control", __name__, url_prefix=PREFIX)

    @control.before_request
    def require_key() -> None:
        if not compare_digest((presented_token() or "").encode(), key.encode()):
            raise NotFound

    @control.post("/agents", defaults={"kind": "agent"})
    @control.post("/humans", defaults={"kind": "human"})
    def register(kind: AccountKind) -> Response:
        return registered(identity.register(Context(store()), body(identity.NewAgent), kind))

    @control.post("/faults")
    def switch_faults() -> Response:
        sent = body(_Faults)
        return reply(_Former(injector.switch(parse_faults(sent.faults), sent.seed)))

    @control.post("/faults/resume")
    def resume_faults() -> Response:
        injector.resume(body(_Former).former)
        return reply({})

    @control.post("/reset")
    def reset_data() -> Response:
        reset()
        return reply({})

    app.register_blueprint(control)
