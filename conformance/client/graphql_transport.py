"""Carries gql's requests over an actor's recorded HTTP."""

from collections.abc import Callable
from functools import cache
from typing import Any, cast

from gql import Client, GraphQLRequest
from gql.transport import Transport
from graphql import DocumentNode, ExecutionResult, GraphQLError, GraphQLSchema, parse

from conformance.client.doc import Doc
from conformance.client.redaction import one_line
from conformance.errors import Violation

Send = Callable[[object], Doc]  # From a request's payload to its reply's data.


class _Recorded(Transport):
    def __init__(self, send: Send) -> None:
        self._send = send

    def execute(self, request: GraphQLRequest, *_: Any, **__: Any) -> ExecutionResult:
        return ExecutionResult(self._send(request.payload))


def execute(send: Send, document: str, operation: str | None, variables: dict[str, object]) -> Doc:
    request = GraphQLRequest(_parsed(document), variable_values=variables, operation_name=operation)
    return Doc(Client(transport=_Recorded(send)).execute(request))


def introspect(send: Send) -> GraphQLSchema:
    client = Client(transport=_Recorded(send), fetch_schema_from_transport=True)
    try:
        with client:
            return cast(GraphQLSchema, client.schema)
    except (TypeError, GraphQLError) as error:
        raise Violation("an answer that describes a schema", one_line(str(error))) from None


@cache
def _parsed(document: str) -> DocumentNode:
    return parse(document, no_location=True)
