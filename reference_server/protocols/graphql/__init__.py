"""The GraphQL API. Its engine and its schema load with the first query, not with the server."""

from typing import Any

from flask import Flask, Response
from msgspec import Struct

from reference_server.domain.errors import Unauthenticated
from reference_server.protocols.caller import context
from reference_server.protocols.rest.replies import reply
from reference_server.protocols.rest.requests import body


class _Request(Struct, rename="camel"):
    query: str = ""
    variables: dict[str, Any] | None = None
    operation_name: str | None = None


def install(app: Flask) -> None:
    app.add_url_rule("/api/graphql", "graphql", _answer, methods=["POST"])


def _answer() -> Response:
    if context().actor is None:
        raise Unauthenticated
    from reference_server.protocols.graphql.execution import answer

    request = body(_Request)
    return reply(answer(request.query, request.variables, request.operation_name))
