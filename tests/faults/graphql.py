import html
import re

from tests.faults.graphql_tampering import (
    altering_values,
    altering_variables,
    asking,
    cached_by_body,
    failing,
    rewriting,
)


def without_qualifier(name):
    def change(variables):
        variables["query"] = re.sub(rf"{name}:\S+", "", variables["query"])

    return asking(r"search\(", altering_variables(change))


def first_id_always(call):
    first = call.state.setdefault("id", call.json["variables"]["id"])
    return altering_variables(lambda variables: variables.update(id=first))(call)


def reversed_nodes(connection):
    return connection | {"nodes": connection["nodes"][::-1]}


FAULTS = {
    "GRAPHQL-001: a body is escaped as HTML": [altering_values("body", html.escape)],
    "GRAPHQL-002: replies are cached without regard to the token": [
        asking("viewer", cached_by_body)
    ],
    "GRAPHQL-003: isPrivate is never filled in": [altering_values("isPrivate", lambda _: False)],
    "GRAPHQL-004: the schema lacks visibility": [
        asking("visibility", failing("Field 'visibility' doesn't exist on type 'Repository'"))
    ],
    "GRAPHQL-006: only the first of the states counts": [rewriting(r"OPEN, CLOSED", "OPEN")],
    "GRAPHQL-007: a colour has a leading #": [altering_values("color", "#{}".format)],
    "GRAPHQL-008: comments come newest first": [altering_values("comments", reversed_nodes)],
    "GRAPHQL-011: search ignores state:": [without_qualifier("state")],
    "GRAPHQL-011: search ignores label:": [without_qualifier("label")],
    "GRAPHQL-012: an id names the number but not the repository": [
        asking(r"node\(", first_id_always)
    ],
    "GRAPHQL-023: a write by REST leaves the cache of queries alone": [
        asking(r"issue\(", cached_by_body)
    ],
    "GRAPHQL-024: createdBy is ignored": [
        asking("createdBy", altering_variables(lambda variables: variables.pop("author", None)))
    ],
    "GRAPHQL-025: whoever can see a repository is told they can write": [
        altering_values("viewerPermission", lambda level: level.replace("READ", "WRITE"))
    ],
}
