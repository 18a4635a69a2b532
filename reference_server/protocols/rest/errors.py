"""Every failure as GitHub's error body."""

import errno

from flask import Flask, Response, current_app
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from reference_server.domain import errors
from reference_server.domain.pulls import NotMergeable
from reference_server.protocols.rest.replies import Json, reply

DOCUMENTATION_URL = "https://docs.github.com/rest"

_STATUSES: dict[type, int] = {
    errors.Malformed: 400,
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    NotMergeable: 405,
    errors.Conflict: 409,
    errors.TooLarge: 413,
    errors.Refusal: 422,
}
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


def status_of(refusal: errors.Refusal) -> int:
    return next(_STATUSES[kind] for kind in type(refusal).__mro__ if kind in _STATUSES)


def error_reply(status: int, message: str, **extra: object) -> Response:
    body: Json = {"message": message, **extra, "documentation_url": DOCUMENTATION_URL}
    return reply(body | {"status": str(status)}, status)


def _refused(refusal: errors.Refusal) -> Response:
    if isinstance(refusal, errors.Invalid):
        error = {
            "resource": refusal.resource,
            "field": refusal.field,
            "code": refusal.code,
            "message": refusal.detail,
        }
        # Clients compare this message whole, and look for the cause in `errors`.
        return error_reply(422, "Validation Failed", errors=[error])
    return error_reply(status_of(refusal), refusal.message, **refusal.facts)


def _failed(error: HTTPException) -> Response:
    """Unknown routes, and the 500 that Flask raises after logging an unexpected exception."""
    response = error_reply(error.code or 500, error.name)
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response


def _disk_failed(error: OSError) -> Response:
    if error.errno not in _DISK_ERRORS:
        raise error
    message = f"The server's disk is full or failing: {error.strerror}"
    current_app.logger.error(message)
    return error_reply(507, message)


def install(app: Flask) -> None:
    app.register_error_handler(errors.Refusal, _refused)
    app.register_error_handler(HTTPException, _failed)
    app.register_error_handler(OSError, _disk_failed)
