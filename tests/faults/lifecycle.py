from tests.doubles.aftermath import once_allowed_always_allowed
from tests.doubles.tampering import (
    ISSUE,
    ISSUES,
    PAGE,
    REPO,
    altering_field,
    altering_reply,
    cached,
    ignoring_field,
    on,
    only_acknowledging,
)


def every_third(tamper):
    def sometimes(call):
        call.state["seen"] = call.state.get("seen", 0) + 1
        return tamper(call) if call.state["seen"] % 3 == 0 else call.forward()

    return sometimes


def pages_overlap(call):
    page, size = int(call.params["page"]), int(call.params["per_page"])
    everything = call.with_params(page=1, per_page=100)
    start = max(0, (page - 1) * size - 1)
    return altering_reply(lambda items: items[start : start + size])(everything)


def is_mutation(call):
    return "mutation" in call.json["query"]


FAULTS = {
    "LIFECYCLE-001: a closed memory cannot be reopened": [
        on(
            "PATCH",
            ISSUE,
            ignoring_field("state"),
            when=lambda call: call.json.get("state") == "open",
        )
    ],
    "LIFECYCLE-002: a collaborator is always offered write access": [
        on("PUT", f"{REPO}/collaborators/.+", altering_field("permission", lambda _: "write"))
    ],
    "LIFECYCLE-003: mutations have no permission check": [
        on("POST", "/graphql", lambda call: call.as_owner().forward(), when=is_mutation)
    ],
    "LIFECYCLE-004: a push needs no more than a fetch": [
        on(
            "GET|POST",
            r".+\.git/.+",
            lambda call: call.as_owner().forward(),
            when=lambda call: "receive-pack" in call.path + call.params.get("service", ""),
        )
    ],
    "LIFECYCLE-005: backlinks are cached": [on("GET", f"{PAGE}/backlinks", cached)],
    "LIFECYCLE-006: a page is cached": [on("GET", PAGE, cached)],
    "LIFECYCLE-007: each page repeats the last item of the one before": [
        on("GET", ISSUES, pages_overlap)
    ],
    "LIFECYCLE-008: under load, a label is acknowledged and dropped": [
        on("POST", f"{ISSUE}/labels", every_third(only_acknowledging(200)))
    ],
    "LIFECYCLE-009: comments of the same second come newest first": [
        on(
            "GET",
            f"{ISSUE}/comments",
            altering_reply(lambda said: sorted(said, key=lambda c: (c["created_at"], -c["id"]))),
        )
    ],
    "LIFECYCLE-010: permission to read comments is cached": [
        on("GET", f"{ISSUE}/comments", once_allowed_always_allowed)
    ],
}
