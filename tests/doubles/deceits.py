"""Backends that are broken in ways that could pass for absence, lag or luck."""

import time

from tests.doubles.aftermath import fetch
from tests.doubles.calls import answer, succeeded
from tests.doubles.tampering import (
    ISSUE,
    ISSUES,
    REPO,
    altering_each,
    followed_by,
    has_field,
    on,
    refusing,
    unguarded,
)
from tests.doubles.variations import NO_OPTIONAL_CAPABILITY

HISTORY = r".+\.issues\.git/.*"
READ_STATE = rf"{ISSUE}/(read-state|unread-count|participants/read-state)"
LATE_BY = 0.5


def _late(call):
    """404 for a while after a repository's history is first asked for."""
    first = call.state.setdefault(call.path.partition(".git/")[0], time.monotonic())
    return answer(404) if time.monotonic() - first < LATE_BY else unguarded(call)


def _noting_a_mark(call):
    response = call.forward()
    if succeeded(response):
        call.state[call.path.removesuffix("/read")] = True
    return response


def _once_marked(call):
    issue = "/".join(call.path.split("/")[:6])
    return unguarded(call) if issue in call.state else answer(404)


def _crashing(turns, *, of):
    return lambda call: answer(500) if call.count("crashing") % of in turns else call.forward()


def _after_a_rename(side_effect):
    """`side_effect` takes the call and the repository's new path."""
    tamper = followed_by(lambda call, repo: side_effect(call, f"/repos/{repo['full_name']}"))
    return on("PATCH", REPO, tamper, has_field("name"))


def _dropping_unused_labels(call, path):
    for label in fetch(call, f"{path}/labels"):
        if not fetch(call, f"{path}/issues", state="all", labels=label["name"]):
            call.ask("DELETE", f"{path}/labels/{label['name']}")


BACKENDS = {
    "a rename drops unused labels": [_after_a_rename(_dropping_unused_labels)],
    "a rename starts the numbers anew": [
        _after_a_rename(lambda call, path: call.state.setdefault(f"{path}/issues", True)),
        on(
            "POST",
            ISSUES,
            altering_each(lambda it: it.update(number=1)),
            lambda it: it.path in it.state,
        ),
    ],
    "a history that comes late, for anyone": [on(".+", HISTORY, _late)],
    "read state that comes with a mark, for anyone": [
        on("POST", f"{ISSUE}/read", _noting_a_mark),
        on("GET", READ_STATE, _once_marked),
    ],
    "presence that comes with a heartbeat, for anyone": [
        on("POST", "/presence/heartbeat", lambda call: call.felt("beat") or call.forward()),
        on("GET", r"/issues/\d+/presence", refusing(404), lambda call: "felt" not in call.state),
        on("GET", r"/issues/\d+/presence", unguarded),
    ],
    "a history that crashes": [on(".+", HISTORY, refusing(500))],
    "locking crashes": [on("PUT", f"{ISSUE}/lock", refusing(500))],
    "issuing a token crashes": [on("POST", "/user/tokens", refusing(502))],
    "two of three searches crash": [on("GET", "/search/issues", _crashing((1, 2), of=3))],
    "one grant in two crashes": [on("PUT", f"{REPO}/collaborators/.+", _crashing((1,), of=2))],
    "bad input crashes": [
        on("POST", f"{REPO}/issues", refusing(500), lambda call: not isinstance(call.json, dict))
    ],
    "no workspace": [*NO_OPTIONAL_CAPABILITY, on(".+", ".+/pin", refusing(404))],
}
