"""Sends a request as someone who may not, unless the model's trials do so.

What is left is a read, or a write that has no subject in a scene. So only the reply is judged.
"""

from itertools import product

from conformance.checks.contract.requests import Request
from conformance.client.http import Http
from conformance.model.access.trials import TRIALS, is_in_the_contract
from conformance.spec.operations import Operation

_PRIVATE_THINGS = {"repo", "repository_id", "issue_id", "invitation_id"}
_HOLDS_NOTHING = "plugins/report-event"
_TRIED = {
    act.operation
    for trial in TRIALS
    for family in trial.families
    for act in family.acts
    if is_in_the_contract(family, act)
}


def _is_left(operation: Operation) -> bool:
    """A trial tries an extension under one prefix alone."""
    return operation.id not in (*_TRIED, _HOLDS_NOTHING) or (
        operation.is_extension and operation.id in _TRIED
    )


def is_private(operation: Operation) -> bool:
    """Whether it is about something of the scene's that a stranger has no right to."""
    changes_an_org = operation.path.startswith("/orgs/") and operation.method != "GET"
    is_about_one = changes_an_org or not _PRIVATE_THINGS.isdisjoint(operation.path_parameters)
    return is_about_one and _is_left(operation)


def is_guarded(operation: Operation) -> bool:
    return (operation.needs_token and _is_left(operation)) or is_private(operation)


def expect_kept_out(request: Request, intruders: list[Http]) -> None:
    target, operation = request.caller.connection.target, request.operation
    prefixes = [target.api_url] * (operation.id not in _TRIED) + [
        target.ext_url
    ] * operation.is_extension
    for intruder, prefix in product(intruders, prefixes):
        reply = request.send(intruder, prefix)
        reveals_nothing = operation.method == "GET" and reply.content.strip() == b"[]"
        if reply.ok and not reveals_nothing:
            raise reply.violation(f"{operation} to refuse {intruder.actor}")
