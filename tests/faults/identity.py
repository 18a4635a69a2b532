import time

from tests.doubles.aftermath import as_anyone, earlier, fetch, journaling, when_refused
from tests.doubles.calls import answer
from tests.doubles.tampering import (
    altering_each,
    cached,
    followed_by,
    on,
    only_acknowledging,
    refusing,
)


def signed_with(scheme):
    return lambda call: call.headers.get("authorization", "").startswith(scheme)


def one_current_user(call):
    call.state["current"] = call.headers["authorization"]
    time.sleep(0.02)
    return call.with_header("authorization", call.state["current"]).forward()


def publish(call, account):
    agent = call.with_header("authorization", f"token {account['token']}")
    agent.ask("PATCH", f"/repos/{account['repo_full_name']}", {"private": False})


def one_account_a_prefix(call):
    key = "account", call.json["prefix_login"]
    if key not in call.state:
        call.state[key] = call.forward().get_json()
    return answer(201, call.state[key])


def completing_the_token(call):
    given = call.headers.get("authorization", "")
    for old in earlier(call, "GET", "/user"):
        if len(given) > 20 and old.headers["authorization"].startswith(given):
            return old.forward()
    return call.forward()


def store_the_event(call, _):
    repo = call.json.get("repo") or fetch(call, "/user/repos")[0]["full_name"]
    call.ask("POST", f"/repos/{repo}/issues", {"title": "Event"})


def saying(**fields):
    return altering_each(lambda reply: reply.update(fields))


FAULTS = {
    "IDENTITY-014: revoking a token by its value is only acknowledged": [
        on("DELETE", "/user/tokens", only_acknowledging(), lambda call: "token" in call.json)
    ],
    "IDENTITY-001: the repository's name comes without its owner": [
        on("POST", "/agents", saying(repo_full_name="memory"))
    ],
    "IDENTITY-002: simultaneous requests share one current user": [
        on("GET", "/user", one_current_user)
    ],
    "IDENTITY-003: the default repository is public": [on("POST", "/agents", followed_by(publish))],
    "IDENTITY-004: a prefix in use gets its account back": [
        on("POST", "/agents", one_account_a_prefix)
    ],
    "IDENTITY-007: a bearer token counts as none": [
        on(
            "GET",
            ".*",
            lambda call: call.with_header("authorization", None).forward(),
            when=signed_with("Bearer"),
        )
    ],
    "IDENTITY-010: the start of a token is enough": [
        journaling,
        on("GET", "/user", when_refused(completing_the_token)),
    ],
    "IDENTITY-014: Basic credentials are cached": [
        on("GET", "/user", cached, when=signed_with("Basic"))
    ],
    "IDENTITY-016: a token is checked only at its first use": [on("GET", "/user", cached)],
    "IDENTITY-017: anyone's token can be revoked by its id": [
        journaling,
        on("DELETE", "/user/tokens", as_anyone, when=lambda call: "token" not in call.json),
    ],
    "IDENTITY-019: an organization is called a user": [
        on("GET", "/users/[^/]+", saying(type="User"))
    ],
    "IDENTITY-020: the root is not routed with its trailing slash": [on("GET", "/", refusing(404))],
    "IDENTITY-022: the version is a build's name": [
        on("GET", "/meta", saying(installed_version="dev-4f2a"))
    ],
    "IDENTITY-024: an event is stored as a memory": [
        on("POST", "/clawmem/events", followed_by(store_the_event))
    ],
}
