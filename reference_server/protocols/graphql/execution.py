"""From the text of a query to the body of its reply."""

from functools import lru_cache
from typing import Any

from graphql import (
    DocumentNode,
    Executor,
    GraphQLError,
    MaxIntrospectionDepthRule,
    OverlappingFieldsCanBeMergedRule,
    execute_sync,
    parse,
    specified_rules,
    validate,
)
from graphql.pyutils import Path

from reference_server.domain.errors import Refusal
from reference_server.protocols.graphql import limits
from reference_server.protocols.graphql.cohorts import Cohorts
from reference_server.protocols.graphql.errors import QueryError, formatted
from reference_server.protocols.graphql.schema import SCHEMA
from reference_server.protocols.rest.replies import Json

# gh breaks the first of these, as GitHub allows, and `limits` does the work of the second.
_RULES = [
    rule
    for rule in specified_rules
    if rule not in (OverlappingFieldsCanBeMergedRule, MaxIntrospectionDepthRule)
]
_LONGEST_REMEMBERED = 8_000
_LONGEST_LOCATED = 32_000  # The line of each error is counted from the start of the query.


def answer(query: str, variables: dict[str, Any] | None, operation: str | None) -> Json:
    try:
        checked = _remembered if len(query) <= _LONGEST_REMEMBERED else _checked
        document, mistakes = checked(query)
        if mistakes:
            return {"errors": [formatted(mistake) for mistake in mistakes]}
        result = execute_sync(
            SCHEMA,
            document,
            context_value=Cohorts(),
            variable_values=variables,
            operation_name=operation,
            executor_class=_Bounded,
        )
    except GraphQLError as error:
        return {"errors": [formatted(error)]}
    except limits.Exhausted as error:
        exhausted = QueryError("RESOURCE_LIMITS_EXCEEDED", str(error))
        return {"data": None, "errors": [formatted(exhausted)]}
    if not result.errors:
        return {"data": result.data}
    errors = {"errors": [formatted(error) for error in result.errors]}
    has_begun = any(error.path for error in result.errors)
    return {"data": result.data, **errors} if has_begun else errors


def _checked(query: str) -> tuple[DocumentNode, list[GraphQLError]]:
    if len(query) > limits.MAX_QUERY_CHARACTERS:
        most = f"{limits.MAX_QUERY_CHARACTERS:,} characters"
        raise GraphQLError(f"The query is longer than {most}: send long texts as variables.")
    document = parse(
        query,
        no_location=len(query) > _LONGEST_LOCATED,
        max_tokens=limits.MAX_TOKENS,
        allow_empty_selection_sets=False,
    )
    limits.check_definitions(document)
    return document, validate(SCHEMA, document, _RULES)


# Clients send the same few queries, and checking one costs more than answering it.
_remembered = lru_cache(maxsize=128)(_checked)


class _Bounded(Executor[Any]):
    _allowance: limits.Allowance

    def execute_operation(self, *arguments: Any, **options: Any) -> Any:
        estimate = limits.Estimate(self.fragment_definitions, self.variable_values.coerced)
        estimate.check(self.operation.selection_set)
        self._allowance = limits.Allowance()
        return super().execute_operation(*arguments, **options)

    def execute_field(self, type_: Any, source: Any, nodes: Any, path: Path, position: Any) -> Any:
        value = super().execute_field(type_, source, nodes, path, position)
        self._allowance.spend(path.key, value)
        return value

    def handle_field_error(self, raw_error: Exception, *where: Any) -> None:
        """A fault of ours is a logged 500, as in REST, and its text is not for the caller."""
        if not isinstance(raw_error, Refusal | GraphQLError):
            raise raw_error
        super().handle_field_error(raw_error, *where)
