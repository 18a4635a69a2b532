"""Carries gql's requests over an actor's recorded HTTP."""

from functools import cache
from typing import Any, cast

from gql import Client, GraphQLRequest
from gql.transport import Transport
from graphql import DocumentNode, ExecutionResult, GraphQLError, GraphQLSchema, parse

from conformance.client.doc import Doc
from conformance.client.graphql import Graph
from conformance.client.redaction import one_line
from conformance.errors import Violation


class _Recorded(Transport):
    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def execute(self, request: GraphQLRequest, *_: Any, **__: Any) -> ExecutionResult:
        result = self._graph.post(request.payload)
        result.reply.expect_ok()
        if result.errors or not result.data:
            raise result.reply.violation('"data" and no "errors"')
        return ExecutionResult(result.data)


def execute(
    graph: Graph, document: str, operation: str | None, variables: dict[str, object]
) -> Doc:
    request = GraphQLRequest(_parsed(document), variable_values=variables, operation_name=operation)
    return Doc(Client(transport=_Recorded(graph)).execute(request))


def introspect(graph: Graph) -> GraphQLSchema:
    client = Client(transport=_Recorded(graph), fetch_schema_from_transport=True)
    try:
        with client:
            return cast(GraphQLSchema, client.schema)
    except (TypeError, GraphQLError) as error:
        raise Violation("an answer that describes a schema", one_line(str(error))) from None


@cache
def _parsed(document: str) -> DocumentNode:
    return parse(document, no_location=True)
