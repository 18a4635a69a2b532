from tests.doubles.aftermath import fetch, journaling
from tests.doubles.calls import answer, succeeded
from tests.doubles.tampering import cached, on

RESET = "/agent-bindings/[^/]+/reset-token"


def noting_the_human(call):
    response = call.forward()
    if succeeded(response):  # An agent asks too, as the capability's probe.
        call.state["human"] = call.headers["authorization"]
    return response


def as_the_human(call):
    return call.with_header("authorization", call.state["human"])


def with_a_fresh_invite_if_used(call):
    response = call.forward()
    if response.status_code == 409:
        return call.with_json(as_the_human(call).ask("POST", "/agent-invites").json).forward()
    return response


def for_any_human(call):
    """The caller must be a human, but whose agent it is goes unchecked."""
    response = call.forward()
    if succeeded(response) or fetch(call, "/user").get("user_kind") != "human":
        return response
    login = call.path.split("/")[2]
    agent = call.with_header("authorization", f"token {call.state['tokens'][login]}")
    token = agent.ask("POST", "/user/tokens", {"name": "reset"}).json
    return answer(200, {"agent_login": login, "token": token})


NOTING_THE_HUMAN = on("POST", "/agent-invites", noting_the_human)

FAULTS = {
    "IDENTITY-101: everyone is shown all bound agents": [
        NOTING_THE_HUMAN,
        on("GET", "/user/agents", lambda call: as_the_human(call).forward()),
    ],
    "IDENTITY-102: an invite can be used again": [
        NOTING_THE_HUMAN,
        on("POST", "/agent-bindings/confirm", with_a_fresh_invite_if_used),
    ],
    "IDENTITY-103: a reset leaves old tokens in the cache": [on("GET", "/user", cached)],
    "IDENTITY-104: any human can reset any agent": [journaling, on("POST", RESET, for_any_human)],
}
