"""Ways to tamper with a GraphQL call, whose path says nothing of what it asks."""

import re

from tests.doubles.calls import answer
from tests.doubles.tampering import altering_field, altering_reply, altering_request, on


def asking(pattern, tamper):
    """Tamper only with documents in which `pattern` occurs."""
    return on("POST", "/graphql", tamper, when=lambda call: re.search(pattern, document(call)))


def document(call):
    return (call.json or {}).get("query", "")


def rewriting(pattern, replacement):
    return asking(pattern, altering_field("query", lambda text: re.sub(pattern, replacement, text)))


def altering_variables(change):
    """`change` edits the variables in place."""
    return altering_request(lambda body: change(body.get("variables") or {}))


def altering_input(mutation, change):
    """`change` edits the mutation's input in place."""
    return asking(mutation, altering_variables(lambda variables: change(variables["input"])))


def altering_values(field, change):
    """Wherever a reply has `field`, and not as null, `change` gives what is sent instead."""

    def walk(value):
        if isinstance(value, list):
            return list(map(walk, value))
        if not isinstance(value, dict):
            return value
        return {k: change(v) if k == field and v is not None else walk(v) for k, v in value.items()}

    return asking(field, altering_reply(walk))


def failing(message):
    return lambda _call: answer(200, {"errors": [{"message": message}]})


def acknowledging(mutation):
    """Say yes, and do nothing."""
    return asking(mutation, lambda _call: answer(200, {"data": {mutation: {"issue": {"id": "1"}}}}))


def never_a_next_page(connection):
    last = {"pageInfo": {"hasNextPage": False, "endCursor": None}}
    return altering_values(connection, lambda page: page | last)


def cached_by_body(call):
    """The first reply to a request is served for ever, to anyone."""
    if call.body not in call.state:
        call.state[call.body] = call.forward().get_json()
    return answer(200, call.state[call.body])


def served_as_owner(call):
    """No permission check: a caller who meets an error is served as the owner."""
    response = call.forward()
    return call.as_owner().forward() if "errors" in response.get_json() else response
