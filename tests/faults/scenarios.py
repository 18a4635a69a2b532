import re

from tests.doubles.tampering import (
    ISSUE,
    ISSUES,
    ORG,
    PAGE,
    PULL,
    TEAM,
    altering_field,
    altering_param,
    altering_reply,
    cached,
    ignoring_field,
    ignoring_param,
    on,
    only_acknowledging,
    unguarded,
)


def searching_without(qualifier):
    return on("GET", "/search/issues", altering_param("q", lambda q: re.sub(qualifier, "", q)))


def granting(level):
    return altering_field("permission", lambda _: level)


def labels_match_any(call):
    return call.with_params(labels=call.params["labels"].split(",")[0]).forward()


def search_by_name_alone(call):
    """The index is keyed by the repository's name, so the first tenant's answers for all."""
    name = re.search(r"repo:[^/]+/(\S+)", call.params["q"])
    first = call.state.setdefault(name[1], name[0])
    return call.with_params(q=call.params["q"].replace(name[0], first)).as_owner().forward()


def keeping_old_labels(call):
    old = [label["name"] for label in call.ask("GET", call.path).get_json()["labels"]]
    return call.with_json(call.json | {"labels": old + call.json["labels"]}).forward()


def closing_instead(call):
    call.ask("PATCH", call.path.removesuffix("/merge"), {"state": "closed"})
    return only_acknowledging(200)(call)


def losing_the_first_text(call):
    if not call.state.setdefault("lost", False):
        call.state["lost"] = True
        call = call.with_json(call.json | {"body": ""})
    return call.forward()


def with_labels(call):
    return "labels" in (call.json or {})


FAULTS = {
    "SCENARIOS-001: comments are listed newest first": [
        on("GET", f"{ISSUE}/comments", altering_reply(lambda comments: comments[::-1]))
    ],
    "SCENARIOS-002: mentions leave no cross-reference": [
        on(
            "GET",
            f"{ISSUE}/timeline",
            altering_reply(lambda events: [e for e in events if e["event"] != "cross-referenced"]),
        )
    ],
    "SCENARIOS-003: search ignores label:": [searching_without(r"label:\S+")],
    "SCENARIOS-004: a body sent with a closing is dropped": [
        on("PATCH", ISSUE, ignoring_field("body"), when=lambda call: "state" in call.json)
    ],
    "SCENARIOS-005: search ignores state:": [searching_without("state:open")],
    "SCENARIOS-006: searches are cached, empty ones too": [on("GET", "/search/issues", cached)],
    "SCENARIOS-007: an edit adds labels instead of replacing them": [
        on("PATCH", ISSUE, keeping_old_labels, when=with_labels)
    ],
    "SCENARIOS-010: search runs with no permission check": [
        on("GET", "/search/issues", lambda call: call.as_owner().forward())
    ],
    "SCENARIOS-011: a user's repositories leave out shared ones": [
        on("GET", "/user/repos", lambda call: call.with_params(affiliation="owner").forward())
    ],
    "SCENARIOS-012: comments are listed with no permission check": [
        on("GET", f"{ISSUE}/comments", unguarded)
    ],
    "SCENARIOS-013: a team's grant is always admin": [
        on("PUT", f"{TEAM}/repos/.+", granting("admin"))
    ],
    "SCENARIOS-014: a team's grant is at least write": [
        on("PUT", f"{TEAM}/repos/.+", granting("write"))
    ],
    "SCENARIOS-015: an organization's default is ignored": [
        on("POST", "/user/orgs", ignoring_field("default_repository_permission"))
    ],
    "SCENARIOS-016: an organization's list shows private repositories to all": [
        on("GET", f"{ORG}/repos", lambda call: call.as_owner().forward())
    ],
    "SCENARIOS-017: removing a member does nothing": [
        on("DELETE", f"{ORG}/members/.+", only_acknowledging())
    ],
    "SCENARIOS-018: a quoted label in a search matches nothing": [
        on("GET", "/search/issues", altering_param("q", lambda q: q.replace('label:"', 'label:"x')))
    ],
    "SCENARIOS-019: search confuses repositories of the same name": [
        on("GET", "/search/issues", search_by_name_alone)
    ],
    "SCENARIOS-020: a move is acknowledged and not made": [
        on("POST", f"{PAGE}/move", only_acknowledging(200))
    ],
    "SCENARIOS-021: a merge only closes the pull request": [
        on("PUT", f"{PULL}/merge", closing_instead)
    ],
    "SCENARIOS-022: a page's first text never reaches Git": [
        on("PUT", PAGE, losing_the_first_text)
    ],
    "SCENARIOS-023: a comment is acknowledged and dropped": [
        on("POST", f"{ISSUE}/comments", only_acknowledging(201))
    ],
    "SCENARIOS-030: an edit of the body is dropped": [on("PATCH", ISSUE, ignoring_field("body"))],
    "SCENARIOS-031: of several labels only the first filters": [
        on("GET", ISSUES, labels_match_any, when=lambda call: "labels" in call.params)
    ],
    "SCENARIOS-032: a list ignores its labels": [on("GET", ISSUES, ignoring_param("labels"))],
    "SCENARIOS-033: a list shows closed issues too": [
        on("GET", ISSUES, lambda call: call.with_params(state="all").forward())
    ],
    "SCENARIOS-040: what is advertised to a fetch is cached": [
        on(
            "GET",
            r".+\.git/info/refs",
            cached,
            when=lambda call: "upload" in call.params["service"],
        ),
        on("POST", r".+\.git/git-upload-pack", cached, when=lambda call: b"ls-refs" in call.body),
    ],
}
