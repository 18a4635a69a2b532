"""Faults that only the real gh meets. They are run by tests/interop, where gh is installed."""

from tests.doubles.tampering import (
    PULL,
    REPO,
    changing_status,
    ignoring_field,
    on,
    refusing,
    without_header,
)
from tests.faults.graphql_tampering import altering_input, asking, failing


def lacking(field):
    return asking(rf"\b{field}\b", failing(f"Field '{field}' doesn't exist"))


GH_FAULTS = {
    "GRAPHQL-050: the API has no root": [on("GET", "/?", refusing(404))],
    "GRAPHQL-051: lists have no Link": [on("GET", f"{REPO}/issues", without_header("Link"))],
    "GRAPHQL-052: the schema lacks isArchived": [lacking("isArchived")],
    "GRAPHQL-053: a duplicate label is a 409": [
        on("POST", f"{REPO}/labels", changing_status(422, 409))
    ],
    "GRAPHQL-053: an edit ignores the colour": [
        on("PATCH", f"{REPO}/labels/.+", ignoring_field("color"))
    ],
    "GRAPHQL-054: the schema lacks reactionGroups": [lacking("reactionGroups")],
    "GRAPHQL-054: a new issue loses its labels": [
        altering_input("createIssue", lambda fields: fields.pop("labelIds"))
    ],
    "GRAPHQL-055: search rejects advanced_search": [
        on("GET", "/search/issues", refusing(422), lambda call: "advanced_search" in call.params)
    ],
    "GRAPHQL-056: a diff is answered with JSON": [
        on("GET", PULL, lambda call: call.with_header("accept", None).forward())
    ],
    "GRAPHQL-056: the schema lacks mergeStateStatus": [lacking("mergeStateStatus")],
}
