"""Backends that lack a part, take their time, or ration a caller."""

import threading

from tests.doubles.aftermath import accounts, fetch, journaling, upto
from tests.doubles.calls import answer
from tests.doubles.tampering import (
    ISSUE,
    ORG,
    REPO,
    WIKI,
    altering_each,
    altering_reply,
    has_field,
    has_param,
    keeping,
    on,
    refusing,
    unguarded,
)


def _is_unsigned(call):
    return "authorization" not in call.headers and call.path not in ("/", "/agents")


def _limited(seconds):
    return lambda _: answer(429, {"message": "Slow down"}, {"Retry-After": str(seconds)})


def _always_a_writer(call):
    return call.with_json({"permission": "push"}).forward()


def _removing_a_little_later(call):
    threading.Timer(0.3, call.forward).start()
    return answer(204)


def _granting_at_once(call):
    response = call.forward()
    if response.status_code != 201:
        return response
    invitee = accounts(call)[response.json["invitee"]["login"]]
    invitee.ask("PATCH", f"/user/repository_invitations/{response.json['id']}")
    return answer(204)


def _spoilt_by_a_nul(call):
    """The list of a repository's labels is unreadable once one was named with a NUL."""
    if call.method == "POST" and b"\\u0000" in call.body:
        call.state[call.path] = "spoilt"
    return answer(200, {}) if call.method == "GET" and call.path in call.state else call.forward()


def _reads_in_an_organization(call):
    return "organization" in str(fetch(call, upto(call, 3)).get("owner", {}).get("type")).lower()


def _indexing_an_organization_late(call):
    """It knows no `org:`, and at first finds only the repositories of people."""
    words, _, org = call.params["q"].partition(" org:")
    if not org:
        return call.forward()
    is_late = call.count("searches") == 1
    scope = f" user:{fetch(call, '/user')['login']}" if is_late else ""
    return call.with_params(q=words + scope).forward()


def _without_details(thing):
    details = ("closed_at", "state_reason", "active_lock_reason", "in_reply_to_id")
    thing.update(dict.fromkeys(thing.keys() & details))


def _is_unsorted(call):
    return not call.params.keys() & {"sort", "direction"} and call.params.get("per_page") == "100"


_in_reverse = altering_reply(lambda things: things[::-1] if isinstance(things, list) else things)
NO_ORGANIZATIONS_OR_WIKI = on(
    ".+", rf"/orgs/.+|/user/org.+|{WIKI}(/.+)?|.+\.wiki\.git/.+", refusing(404)
)
MEMORIES_ALONE = [
    NO_ORGANIZATIONS_OR_WIKI,
    on(".+", rf"/graphql|.+\.git/.+|{REPO}/(milestones.*|invitations.*)", refusing(404)),
    on(".+", "/user/repository_invitations.*", refusing(404)),
    on("GET", f"{ISSUE}/timeline", altering_reply(lambda events: events or None)),  # As Go does.
    on("GET", f"{ISSUE}/timeline", keeping(lambda event: event["event"] != "commented")),
    on("PUT", f"{REPO}/collaborators/.+", _granting_at_once),
    on("POST", "/agents", journaling),
]
NO_ANONYMOUS_QUOTA = on(".+", ".*", _limited(3600), _is_unsigned)
BACKENDS = {
    "no search": [on("GET", "/search/.+", refusing(404))],
    "a search that finds nothing": [
        on("GET", "/search/issues", lambda _: answer(200, {"items": [], "total_count": 0})),
    ],
    "no revoking by value": [on("DELETE", "/user/tokens", refusing(422), has_field("token"))],
    "no timeline": [on("GET", f"{ISSUE}/timeline", refusing(404))],
    "no organizations or wiki": [NO_ORGANIZATIONS_OR_WIKI],
    "memories alone": MEMORIES_ALONE,
    "no anonymous quota": [NO_ANONYMOUS_QUOTA],
    "no anonymous quota, and a leak": [NO_ANONYMOUS_QUOTA, on("GET", ".+/read-state", unguarded)],
    "GitHub's collaborators": [
        on("PUT", r"/repos/[^/]+-alice-[^/]+/[^/]+/collaborators/.+", _always_a_writer),
        on("DELETE", f"{REPO}/collaborators/.+", _removing_a_little_later),
    ],
    "no details or orders": [
        on(".+", rf"{REPO}/(issues|milestones).*", altering_each(_without_details)),
        on("GET", f"{REPO}/(issues|issues/comments|milestones|pulls)", _in_reverse, _is_unsorted),
        on("GET", ORG, altering_reply(lambda org: org | {"public_repos": 0})),
    ],
    "no public repositories": [on("PATCH", REPO, refusing(422), has_field("private"))],
    "a label that spoils its list": [on("GET|POST", f"{REPO}/labels", _spoilt_by_a_nul)],
    "no teams, and a leak": [
        on(".+", f"{ORG}/teams.*", refusing(404)),
        on("DELETE", f"{ISSUE}/lock", unguarded, _reads_in_an_organization),
    ],
    "a late index of repositories": [
        on("GET", "/search/repositories", _indexing_an_organization_late, has_param("q"))
    ],
    "pages listed with another sha": [
        on("GET", f"{WIKI}/pages", altering_each(lambda page: page.update(sha="1" * 40)))
    ],
    "429 for ever": [on(".+", "/user/repos", _limited(1))],
}
