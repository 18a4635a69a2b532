"""Tampering that reaches beyond one call: earlier calls, other accounts, and stale state."""

import re

from tests.doubles.calls import answer, succeeded
from tests.doubles.tampering import altering_reply, on

REFUSALS = (401, 403, 404)


def fetch(call, path, **params):
    """The JSON that the caller gets at `path`."""
    return call.ask("GET", path, per_page=100, **params).get_json()


def caller(call):
    return fetch(call, "/user").get("login")


def upto(call, segments):
    """The first `segments` of the call's path: 2 for an organization, 3 for a repository."""
    return "/".join(call.path.split("/")[: segments + 1])


def last_segment(call):
    return call.path.rpartition("/")[2]


def when_refused(instead):
    def tamper(call):
        response = call.forward()
        return instead(call) if 400 <= response.status_code < 500 else response

    return tamper


def amending(change):
    """Like `altering_reply`, for a `change` that takes the call and then the JSON."""
    return lambda call: altering_reply(lambda body: change(call, body))(call)


def journaling(call):
    """The rule that `earlier`, `accounts` and their users rely on. Put it first."""
    response = call.forward()
    if succeeded(response):
        call.state.setdefault("journal", []).append(call)
        if call.path == "/agents":
            call.state.setdefault("tokens", {})[response.json["login"]] = response.json["token"]
    return response


def accounts(call):
    """The call as each registered account would sign it, by login."""
    tokens = call.state["tokens"].items()
    return {login: call.with_header("authorization", f"token {token}") for login, token in tokens}


def earlier(call, method, path):
    """The calls like this that have succeeded. Forwarding one repeats it."""
    journal = call.state.get("journal", [])
    return [old for old in journal if old.method == method and re.fullmatch(path, old.path)]


def repeat(call, method, path):
    for old in earlier(call, method, path):
        old.forward()


def has_accepted_an_invitation(call):
    accepted = earlier(call, "PATCH", "/user/repository_invitations/.+")
    return any(
        old.headers["authorization"] == call.headers.get("authorization") for old in accepted
    )


def as_anyone(call):
    """Whose it is goes unchecked: the call succeeds if it would for any account."""
    response = call.forward()
    for signed in accounts(call).values():
        if response.status_code in REFUSALS:
            response = signed.forward()
    return response


def once_allowed_always_allowed(call):
    """A permission cache, by caller and the repository's name, that nothing invalidates."""
    name = call.path.split("/")[3 if call.prefix else 2]  # Git's paths lack "/repos".
    key = call.headers.get("authorization"), call.method, name
    response = call.forward()
    if succeeded(response):
        call.state[key] = True
        return response
    return call.as_owner().forward() if key in call.state else response


@amending
def never_unlisting(call, items):
    """What a caller's list has once held stays in it."""
    held = call.state.setdefault((call.path, call.headers.get("authorization")), {})
    held.update({item["id"]: item for item in items})
    return list(held.values())


def only_hiding(path):
    """Deleting an invitation at `path` takes it off the lists, and leaves it valid."""

    def hide(call):
        call.state["hidden", int(last_segment(call))] = True
        return answer(204)

    def shown(call, items):
        return [item for item in items if ("hidden", item["id"]) not in call.state]

    return [on("DELETE", path, hide), on("GET", ".+invitations", amending(shown))]


def never_lowering(field, *ranks):
    """A PUT is carried out with the highest `field` that its path has ever been given."""

    def tamper(call):
        if (asked := (call.json or {}).get(field)) in ranks:
            highest = max(call.state.get(call.path, asked), asked, key=ranks.index)
            call.state[call.path] = highest
            call = call.with_json(call.json | {field: highest})
        return call.forward()

    return tamper
