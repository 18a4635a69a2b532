"""What the document demands of one reply. Each function raises a violation if it is not met."""

from conformance.checks.contract import schemas
from conformance.checks.contract.requests import Request
from conformance.client.redaction import one_line, show
from conformance.client.reply import Reply
from conformance.errors import Violation

_NOT_IMPLEMENTED = 501


def expect_no_server_error(request: Request, reply: Reply) -> None:
    if reply.status >= 500 and reply.status != _NOT_IMPLEMENTED:
        raise reply.violation(f"no server error from {request.operation}")


def expect_declared_success(request: Request, reply: Reply) -> None:
    may_be_empty = "204" in request.operation.definition["responses"]
    if reply.ok and (reply.content.strip() or not may_be_empty):
        _expect_declared_body(request, reply)


def expect_declared_status(request: Request, reply: Reply) -> None:
    if reply.status < 500 and str(reply.status) not in request.operation.definition["responses"]:
        raise reply.violation(f"a status that the document declares for {request.operation}")
    if 400 <= reply.status < 500:
        _expect_declared_body(request, reply)


def expect_malformed_to_be_refused(request: Request, reply: Reply) -> None:
    if reply.ok and request.is_malformed:
        raise reply.violation(f"{request.operation} to refuse the body {show(request.body)}")


def _expect_declared_body(request: Request, reply: Reply) -> None:
    if schema := request.operation.reply_schema(reply.status):
        for error in schemas.errors(reply.json() if reply.content.strip() else {}, schema):
            place = ".".join(map(str, error.instance_path)) or "the body"
            raise Violation(
                f"the {reply.status} of {request.operation} to have its declared shape",
                f"at {one_line(place)}: {one_line(error.message)}",
                exchange=reply.exchange,
            )
