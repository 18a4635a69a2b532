"""The habits of agent-git-service, as read from its source, laid over the reference server."""

import json
import re
import time

from tests.doubles.aftermath import as_anyone, fetch, journaling, upto
from tests.doubles.calls import answer, succeeded
from tests.doubles.gh_graphql import only_ghs_variables
from tests.doubles.tampering import (
    ISSUE,
    ISSUES,
    ORG,
    PAGE,
    REPO,
    altering_each,
    changing_status,
    ignoring_param,
    on,
    refusing,
)

QUOTAS = {"anonymous": 100, "search": 300, "core": 1000}  # Requests in a minute.
SITE_ADMINS_TOKEN = "the-same-on-every-development-start"


def rate_limits(call):
    """Its quotas, on a clock that jumps to the end of the minute a second after one is spent."""
    token = call.headers.get("authorization")
    resource = "search" if call.path.startswith("/search/") else "core"
    quota = QUOTAS[resource if token else "anonymous"]
    window = call.state.setdefault(("window", token, token and resource), {"used": 0})
    if time.time() >= window.get("ends", float("inf")):
        del window["ends"]
        window["used"] = 0
    if window["used"] < quota:
        window["used"] += 1
        response = call.forward()
    else:
        call.felt("rate limits")
        window.setdefault("ends", time.time() + 1)
        response = answer(429, {"message": "API rate limit exceeded"}, {"Retry-After": "1"})
    response.headers.update(
        {
            "X-RateLimit-Limit": quota,
            "X-RateLimit-Used": window["used"],
            "X-RateLimit-Remaining": quota - window["used"],
            "X-RateLimit-Reset": int(window.get("ends", time.time() + 60)) + 1,
            "X-RateLimit-Resource": resource,
        }
    )
    return response


def error_bodies(call):
    response = call.forward()
    if response.status_code >= 400 and response.is_json and "message" in response.json:
        body = {key: value for key, value in response.json.items() if key != "errors"}
        response.set_data(json.dumps(body | {"error": body["message"]}))
    return response


def _conflict_if_taken(path_of):
    def tamper(call):
        response = call.forward()
        if response.status_code == 422 and isinstance(call.json, dict):
            name = str(call.json.get("name") or call.json.get("login"))
            plain = re.fullmatch(r"[\w.-]+", name, re.ASCII)
            if plain and succeeded(call.ask("GET", path_of(call, name))):
                response.status_code = 409
        return response

    return tamper


def _repo_path(call, name):
    owner = call.ask("GET", call.path.removesuffix("/repos")).json.get("login")
    return f"/repos/{owner}/{name}"


def _always_unprocessable(call):
    response = call.forward()
    if response.status_code in (403, 404):
        response.status_code = 422
    return response


def _pending_is_a_bad_request(call):
    response = call.forward()
    if response.is_json and "error" in response.json:
        response.status_code = 400
    return response


def _lists_without_bodies(call):
    if {"creator", "assignee", "mentioned"} & set(call.params):
        return call.forward()
    return altering_each(lambda issue: issue.update(body=""))(call)


def _dropping_unknown_labels(call):
    body = call.json
    if not isinstance(body, dict) or not isinstance(body.get("labels"), list):
        return call.forward()
    known = set()
    for page in range(1, 100):
        listed = call.ask("GET", f"{upto(call, 3)}/labels", per_page=100, page=page)
        if not succeeded(listed):
            return call.forward()
        known |= {label["name"] for label in listed.json}
        if len(listed.json) < 100:
            break
    kept = [name for name in body["labels"] if not isinstance(name, str) or name in known]
    return call.with_json(body | {"labels": kept}).forward()


def _lacks_a_colour(call):
    return isinstance(call.json, dict) and "color" not in call.json


def _on_localhost(call):
    return call.with_header(
        "host", call.headers["host"].replace("127.0.0.1", "localhost")
    ).forward()


def _open_to_readers(call):
    response = call.forward()
    if response.status_code != 403 or not fetch(call, upto(call, 3))["private"]:
        return response
    call.felt("readers create labels")
    return as_anyone(call)


def _as_site_admin(call):
    if call.path == "/user":
        return answer(200, {"login": "admin", "id": 0, "site_admin": True})
    return as_anyone(call)


def _is_site_admin(call):
    return call.headers.get("authorization", "").endswith(SITE_ADMINS_TOKEN)


HABITS = [
    only_ghs_variables,
    _on_localhost,
    on("DELETE", f"{ORG}/(members|memberships)/[^/]+", refusing(404)),
    on("POST", f"{REPO}/labels", _open_to_readers),
    on(".+", ".*", _as_site_admin, _is_site_admin),
    on("POST", "/agents", journaling),
]
STATUSES = [
    error_bodies,
    on("POST", f"{REPO}/labels", _always_unprocessable),
    on(".+", rf"{REPO}(/.+)?|/[^/]+/[^/]+\.git/.+", changing_status(403, 404)),
    on("POST|PUT|PATCH", f"{REPO}/(?!wiki/).+|/user/.+|/agents", changing_status(400, 422)),
    on("POST", f"/user/repos|{ORG}/repos", _conflict_if_taken(_repo_path)),
    on("POST", f"{ORG}/teams", _conflict_if_taken(lambda call, name: f"{call.path}/{name}")),
    on("POST", "/user/orgs", _conflict_if_taken(lambda _, name: f"/orgs/{name}")),
    on("POST", "/login/oauth/access_token", _pending_is_a_bad_request),
    on("GET", f"{REPO}/collaborators/.+", refusing(405)),
]
_UNCOUNTED = altering_each(lambda issue: issue.update(comments=0))
COUNTS_AND_ORDERS = [
    on("PATCH", ISSUE, _UNCOUNTED),
    on("GET", "/search/issues", _UNCOUNTED),
    on("GET", "/search/issues", ignoring_param("sort", "order")),
]
EMPTY_LIST_BODIES = [on("GET", ISSUES, _lists_without_bodies)]
DROPPED_LABELS = [
    on("POST", f"{REPO}/labels", refusing(422), _lacks_a_colour),
    on("POST|PUT", f"{ISSUE}/labels", refusing(422), lambda call: isinstance(call.json, list)),
    on("POST|PUT|PATCH", f"{ISSUES}|{ISSUE}(/labels)?|{PAGE}/labels", _dropping_unknown_labels),
]
BACKENDS = {
    "quirky": [
        on(".+", ".*", rate_limits, lambda call: call.prefix == "/api/v3"),
        *STATUSES,
        *COUNTS_AND_ORDERS,
        *EMPTY_LIST_BODIES,
        *DROPPED_LABELS,
        *HABITS,
    ]
}
