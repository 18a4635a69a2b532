"""Deciding on a device's code without a browser."""

from flask import Response
from msgspec import Struct

from reference_server.domain.accounts.devices import Decision
from reference_server.domain.inputs import Name
from reference_server.protocols.caller import context
from reference_server.protocols.rest.replies import reply
from reference_server.protocols.rest.requests import body
from reference_server.protocols.rest.routes import ext
from reference_server.services.accounts import devices


class _Code(Struct):
    user_code: Name = ""


@ext.post("/oauth/device/approve")
def approve_device() -> Response:
    return _decide("approved")


@ext.post("/oauth/device/reject")
def reject_device() -> Response:
    return _decide("rejected")


def _decide(decision: Decision) -> Response:
    devices.decide(context(), body(_Code, "Device").user_code, decision)
    return reply({"status": decision})
