"""Sends a request as someone who may not, before someone who may."""

from itertools import product
from typing import Any

from conformance.checks.contract import schemas
from conformance.checks.contract.requests import Request
from conformance.client.expect import expect
from conformance.client.http import Http
from conformance.spec.operations import Operation, operation_at

_PRIVATE_THINGS = {"repo", "repository_id", "issue_id", "invitation_id"}
_HOLDS_NOTHING = "plugins/report-event"


def is_private(operation: Operation) -> bool:
    """Whether it is about something of the scene's that a stranger has no right to."""
    changes_an_org = operation.path.startswith("/orgs/") and operation.method != "GET"
    return changes_an_org or not _PRIVATE_THINGS.isdisjoint(operation.path_parameters)


def is_guarded(operation: Operation) -> bool:
    return (operation.needs_token or is_private(operation)) and operation.id != _HOLDS_NOTHING


def expect_kept_out(request: Request, intruders: list[Http]) -> None:
    target, operation = request.caller.connection.target, request.operation
    prefixes = [target.api_url, target.ext_url] if operation.is_extension else [target.api_url]
    before = _state(request)
    for intruder, prefix in product(intruders, prefixes):
        reply = request.send(intruder, prefix)
        reveals_nothing = operation.method == "GET" and reply.content.strip() == b"[]"
        if reply.ok and not reveals_nothing:
            raise reply.violation(f"{operation} to refuse {intruder.actor}")
    expect(f"the state after {operation} was refused", _state(request)).equals(before)


def _state(request: Request) -> Any:
    """What a write would change, if it can be read at the same path and only we change it."""
    reading = operation_at("GET", request.path)
    if request.operation.method == "GET" or not reading or "repo" not in reading.path_parameters:
        return None
    reply = Request(reading, request.caller, request.path, {}, None).send()
    schema = reading.reply_schema(reply.status)
    if not (reply.ok and schema):
        return reply.status
    return _settled(schemas.declared(reply.json(), schema))


def _settled(value: Any) -> Any:
    """Without what a backend may work out in the background."""
    if isinstance(value, list):
        return list(map(_settled, value))
    if isinstance(value, dict):
        return {k: it for k, it in value.items() if k not in ("mergeable", "updated_at")}
    return value
