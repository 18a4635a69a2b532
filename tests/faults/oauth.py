from urllib.parse import parse_qsl, urlencode

from tests.doubles.calls import answer
from tests.doubles.tampering import altering_each, on, only_acknowledging, unguarded

CODE = "/login/device/code"
TOKEN = "/login/oauth/access_token"
APPROVE = "/oauth/device/approve"


def relative_page(codes):
    codes["verification_uri"] = "/login/device"


def calling_pending_a_denial(reply):
    if reply.get("error") == "authorization_pending":
        reply["error"] = "access_denied"


def remembering_codes(call):
    response = call.forward()
    call.state[response.json["user_code"]] = response.json["device_code"]
    return response


def by_either_code(call):
    fields = dict(parse_qsl(call.body.decode()))
    code = fields.get("device_code", "")
    return call.but(body=urlencode({"device_code": call.state.get(code, code)}).encode()).forward()


def noting_the_approver(call):
    call.state["approver"] = call.headers["authorization"].removeprefix("token ")
    return call.forward()


def as_the_last_approver(call):
    response = call.forward()
    if "access_token" in response.json:
        return answer(200, response.json | {"access_token": call.state["approver"]})
    return response


FAULTS = {
    "OAUTH-001: the page's URL has no host": [on("POST", CODE, altering_each(relative_page))],
    "OAUTH-002: a waiting device is told that it is denied": [
        on("POST", TOKEN, altering_each(calling_pending_a_denial))
    ],
    "OAUTH-003: every device is signed in as the first account": [
        on("POST", APPROVE, lambda call: call.as_owner().forward())
    ],
    "OAUTH-004: the page approves for a default account": [on("POST", "/login/device", unguarded)],
    "OAUTH-005: the user code serves as a device code": [
        on("POST", CODE, remembering_codes),
        on("POST", TOKEN, by_either_code),
    ],
    "OAUTH-006: the last approver wins": [
        on("POST", APPROVE, noting_the_approver),
        on("POST", TOKEN, as_the_last_approver),
    ],
    "OAUTH-007: a rejection is not stored": [
        on("POST", "/oauth/device/reject", only_acknowledging(200))
    ],
}
