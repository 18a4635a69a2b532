"""GraphQL as one actor. gql is slow to import, so it is loaded on first use."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from conformance.client.doc import Doc, as_doc
from conformance.client.http import Http
from conformance.client.reply import Reply

if TYPE_CHECKING:
    from graphql import GraphQLSchema


@dataclass(frozen=True)
class Result:
    """Whatever came back. GraphQL reports most failures with status 200."""

    reply: Reply

    @property
    def data(self) -> Doc:
        """Empty if there is none."""
        body = self._body()
        return body.doc("data") if body.get("data") is not None else Doc()

    @property
    def errors(self) -> list[Doc]:
        body = self._body()
        return body.docs("errors") if body.get("errors") else []

    @property
    def accepted(self) -> bool:
        return self.reply.ok and not self.errors and any(self.data.values())

    @property
    def refused(self) -> bool:
        """By a status, an error or a null. A server that crashes has not refused."""
        return not self.accepted if self.reply.ok else 400 <= self.reply.status < 500

    def expect_error(self) -> Self:
        if not (self.errors if self.reply.ok else self.refused):
            raise self.reply.violation('"errors" or a 4xx status')
        return self

    def _body(self) -> Doc:
        return as_doc(self.reply.json())


@dataclass(frozen=True)
class Graph:
    """`Graph(alice.http).run("{ viewer { login } }").text("viewer.login")`"""

    http: Http

    def run(self, document: str, operation: str | None = None, /, **variables: object) -> Doc:
        """The data of an operation that must succeed, as gql obtains it."""
        from conformance.client.graphql_transport import execute

        return execute(self._data_of, document, operation, variables)

    def schema(self) -> "GraphQLSchema":
        """The schema that gql builds by introspection."""
        from conformance.client.graphql_transport import introspect

        return introspect(self._data_of)

    def attempt(self, document: str, /, **variables: object) -> Result:
        """Send a document as it is, even one that gql would not."""
        return self.post({"query": document, "variables": variables})

    def post(self, payload: object) -> Result:
        return Result(self.http.post(self.http.connection.target.graphql_url, json=payload))

    def _data_of(self, payload: object) -> Doc:
        result = self.post(payload)
        result.reply.expect_ok()
        if result.errors or not result.data:
            raise result.reply.violation('"data" and no "errors"')
        return result.data
