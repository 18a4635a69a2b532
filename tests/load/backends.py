"""Backends that misbehave under load, as rules for the double."""

import re
import time

from werkzeug.wrappers import Response

from tests.doubles.calls import answer, succeeded
from tests.doubles.lag import lagging_search
from tests.doubles.tampering import (
    ISSUE,
    ISSUES,
    PAGE,
    REPO,
    WIKI,
    altering_each,
    altering_reply,
    cached,
    echoing_without_storing,
    forcing_params,
    ignoring_param,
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


def _cut_short(call):
    def body():
        yield b'{"items": ['
        raise ConnectionResetError

    return Response(body(), headers={"Content-Length": "99"})


def _asks(pattern):
    return lambda call: re.search(pattern, call.params.get("q", ""))


def _every_third(tamper):
    return lambda call: call.forward() if call.count("third") % 3 else tamper(call)


def _seeded_only(reply):
    """An index that stopped after the seeding, whose memories have no topic."""
    return reply | {"items": [hit for hit in reply["items"] if "topic:" not in str(hit["labels"])]}


def _crowding_out(reply):
    """Valid, since no order is owed: other memories fill the page."""
    other = {"number": 1, "title": "Memory: another", "body": "", "labels": []}
    return reply | {"items": [other] * 20}


def _as_when_last_served(call):
    """A cache of answers that a revocation does not reach."""
    key = (call.path, call.headers.get("authorization"))
    if succeeded(response := call.forward()) and b"mark" in response.get_data():
        call.state[key] = response.get_json()
    return answer(200, call.state[key]) if key in call.state else response


def _without_the_files(call):
    """Clones of a pushed branch get an older commit: the default branch's."""
    response = _forgetting_the_branch(call)
    repo = f"/repos{call.path.removesuffix('.git/git-receive-pack')}"
    main = call.ask("GET", f"{repo}/branches/main").json["commit"]["sha"]
    branch = re.search(rb"refs/heads/mark\w+", call.body)[0].decode()
    assert succeeded(call.ask("POST", f"{repo}/git/refs", {"ref": branch, "sha": main}))
    return response


_NO_HITS = altering_reply(lambda reply: reply | {"items": [], "results": []})
_WHOLE_PROMPT, _HASH = _asks(r"^mark\w+ [A-Z]"), _asks("[0-9a-f]{64}")
_PUSH, _PUSHES_A_NOTE = ".*/git-receive-pack", _carries("refs/heads/mark")
_GRANT = f"{REPO}/collaborators/[^/]+"
_DROPS_COMMENTS = on("POST", f"{ISSUE}/comments", only_acknowledging(201))

BACKENDS = {
    "sound": [],
    "makes everyone a site admin": [
        on("GET", "/user", altering_reply(lambda user: user | {"site_admin": True}))
    ],
    "drops comments": [_DROPS_COMMENTS],
    "drops writes": [
        _DROPS_COMMENTS,
        on("POST", ISSUES, _forgetting_the_memory, _carries("topic:")),
        on("PATCH", ISSUE, echoing_without_storing, _carries("closed")),
        on("PUT", PAGE, only_acknowledging(200), _carries('"sha"')),
        on("POST", _PUSH, _forgetting_the_branch, _PUSHES_A_NOTE),
    ],
    "doubles and leaks": [on("POST", f"{ISSUE}/comments", _twice), _as_anyone_who_may],
    "slow": [on("GET", SEARCH, _late, _WHOLE_PROMPT)],
    "crowded": [on("GET", SEARCH, _late_when_crowded, _WHOLE_PROMPT)],
    "rate limited": [on("GET", SEARCH, _limited, _WHOLE_PROMPT)],
    "lags and ranks its own way": [
        on("GET", SEARCH, altering_reply(_crowding_out), _WHOLE_PROMPT),
        *lagging_search,
    ],
    "cuts replies short": [on("GET", SEARCH, _cut_short, _WHOLE_PROMPT)],
    "finds nothing": [on("GET", f"{SEARCH}|{WIKI}/search", _NO_HITS)],
    "finds nothing now and then": [on("GET", SEARCH, _every_third(_NO_HITS), _WHOLE_PROMPT)],
    "finds the wrong memories": [on("GET", SEARCH, altering_reply(_crowding_out))],
    "finds memories without their text": [
        on("GET", SEARCH, altering_each(lambda hit: hit.update(body="")))
    ],
    "finds no hash": [on("GET", SEARCH, _NO_HITS, _HASH)],
    "indexes nothing new": [
        on("GET", SEARCH, altering_reply(_seeded_only), lambda call: not _HASH(call))
    ],
    "indexes no edit": [
        on(
            "PUT",
            PAGE,
            lambda call: call.state.update(edited=True) or call.forward(),
            _carries('"sha"'),
        ),
        on(
            "GET",
            f"{WIKI}/search",
            _NO_HITS,
            lambda call: "edited" in call.state and " " not in call.params["q"],
        ),
    ],
    "lists stale tasks": [on("GET", ISSUES, cached, lambda call: "labels" in call.params)],
    "lists claimed tasks": [
        on("GET", ISSUES, ignoring_param("labels")),
        on("GET", ISSUES, forcing_params(state="all")),
    ],
    "serves stale pages": [on("GET", PAGE, cached)],
    "forgets pushes": [on("POST", _PUSH, _forgetting_the_branch, _PUSHES_A_NOTE)],
    "clones old commits": [on("POST", _PUSH, _without_the_files, _PUSHES_A_NOTE)],
    "ignores grants": [on("PUT", _GRANT, only_acknowledging())],
    "ignores revocations": [on("DELETE", _GRANT, only_acknowledging())],
    "searches after a revocation": [on("GET", SEARCH, _as_when_last_served)],
}
