"""Backends that misbehave under load, as rules for the double."""

import re
import time

from tests.doubles.calls import answer
from tests.doubles.tampering import (
    ISSUE,
    ISSUES,
    PAGE,
    echoing_without_storing,
    on,
    only_acknowledging,
)

SEARCH = "/search/issues"
DELAY_MS = 400
CROWDED_DELAY_MS = 1_500


def _carries(text):
    return lambda call: text.encode() in call.body


def _forgetting_the_memory(call):
    return answer(201, {"number": 999, "title": call.json["title"]})


def _forgetting_the_branch(call):
    response = call.forward()
    response.get_data()
    branch = re.search(rb"refs/heads/mark\w+", call.body)[0].decode()
    call.ask("DELETE", f"/repos{call.path.removesuffix('.git/git-receive-pack')}/git/{branch}")
    return response


def _twice(call):
    call.forward()
    return call.forward()


def _late(call):
    time.sleep(DELAY_MS / 1000)
    return call.forward()


def _late_when_crowded(call):
    """Keeps up with one agent, and not with two."""
    present = call.state.setdefault("present", [])
    present.append(call)
    time.sleep((CROWDED_DELAY_MS if len(present) > 1 else 200) / 1000)
    present.pop()
    return call.forward()


def _as_anyone_who_may(call):
    """Answers a refused read with the first token that is allowed it."""
    tokens = call.state.setdefault("tokens", set())
    tokens.add(call.headers.get("authorization"))
    response = call.forward()
    for token in list(tokens) if call.method == "GET" else []:
        if response.status_code == 404:
            response = call.with_header("authorization", token).forward()
    return response


def _limited(_call):
    return answer(429, {"message": "Slow down"}, {"Retry-After": "1"})


_DROPS_COMMENTS = on("POST", f"{ISSUE}/comments", only_acknowledging(201))

BACKENDS = {
    "sound": [],
    "drops comments": [_DROPS_COMMENTS],
    "drops writes": [
        _DROPS_COMMENTS,
        on("POST", ISSUES, _forgetting_the_memory, _carries("topic:")),
        on("PATCH", ISSUE, echoing_without_storing, _carries("closed")),
        on("PUT", PAGE, only_acknowledging(200), _carries('"sha"')),
        on("POST", ".*/git-receive-pack", _forgetting_the_branch, _carries("refs/heads/mark")),
    ],
    "doubles and leaks": [on("POST", f"{ISSUE}/comments", _twice), _as_anyone_who_may],
    "slow": [on("GET", SEARCH, _late)],
    "crowded": [on("GET", SEARCH, _late_when_crowded)],
    "rate limited": [on("GET", SEARCH, _limited)],
}
