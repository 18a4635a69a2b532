"""Errors as GitHub sends them: clients tell one from another by its `type`."""

from graphql import GraphQLError

from reference_server.domain import errors
from reference_server.protocols.rest.replies import Json

_TYPES: dict[type, str] = {
    errors.NotFound: "NOT_FOUND",
    errors.Forbidden: "FORBIDDEN",
    errors.Refusal: "UNPROCESSABLE",
}


class QueryError(GraphQLError):
    """A query that is valid in the schema, and still cannot be answered."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message, extensions={"type": kind})


def unresolved(what: str) -> errors.NotFound:
    """The same words for what is hidden and for what does not exist."""
    return errors.NotFound(f"Could not resolve to {what}.")


def formatted(error: GraphQLError) -> Json:
    shown: Json = dict(error.formatted)
    shown |= shown.pop("extensions", {})
    if isinstance(refusal := error.original_error, errors.Refusal):
        shown["type"] = next(_TYPES[kind] for kind in type(refusal).__mro__ if kind in _TYPES)
    return shown
