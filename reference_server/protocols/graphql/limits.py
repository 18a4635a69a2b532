"""How much one query may ask for."""

import time
from collections.abc import Mapping
from typing import Any

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    InlineFragmentNode,
    OperationDefinitionNode,
    SelectionSetNode,
    value_from_ast_untyped,
)

from reference_server.protocols.graphql.errors import QueryError

MAX_QUERY_CHARACTERS = 2**20
MAX_TOKENS = 20_000
MAX_OPERATIONS = 100
MAX_DEPTH = 25
MAX_SELECTIONS = 10_000
MAX_PAGE_SIZE = 100
MAX_NODES = 500_000
MAX_REPLY_VALUES = 250_000
MAX_REPLY_CHARACTERS = 128 * 2**20
MAX_PROCESSOR_SECONDS = 10


class Exhausted(Exception):
    """Ends the whole query, where any other error would only make one field null."""


def check_definitions(document: DocumentNode) -> None:
    """Validation goes through the fragments once for each operation."""
    if sum(isinstance(it, OperationDefinitionNode) for it in document.definitions) > MAX_OPERATIONS:
        message = f"The query defines more than {MAX_OPERATIONS} operations."
        raise QueryError("MAX_NODE_LIMIT_EXCEEDED", message)


class Estimate:
    """Refuses a query by its shape, before anything is read."""

    def __init__(
        self, fragments: Mapping[str, FragmentDefinitionNode], variables: dict[str, Any]
    ) -> None:
        self._fragments, self._variables = fragments, variables
        self._selections = self._nodes = 0

    def check(self, root: SelectionSetNode) -> None:
        waiting = [(root, 1, 1)]
        while waiting:
            selections, depth, parents = waiting.pop()
            self._selections += len(selections.selections)
            self._enforce(depth)
            for each in selections.selections:
                if isinstance(each, FragmentSpreadNode):
                    waiting.append((self._fragments[each.name.value].selection_set, depth, parents))
                elif isinstance(each, InlineFragmentNode):
                    waiting.append((each.selection_set, depth, parents))
                elif isinstance(each, FieldNode) and each.selection_set:
                    size = self._size(each)
                    self._nodes += parents * size
                    waiting.append((each.selection_set, depth + 1, parents * max(size, 1)))

    def _size(self, field: FieldNode) -> int:
        """How many nodes the field's arguments ask for."""
        for argument in field.arguments or ():
            if argument.name.value in ("first", "last", "ids"):
                value = value_from_ast_untyped(argument.value, self._variables)
                size = len(value) if isinstance(value, list) else value
                if isinstance(size, int):
                    return _page_size(size, argument.name.value, field.name.value)
        return 0

    def _enforce(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise QueryError("MAX_DEPTH_EXCEEDED", f"The query is more than {MAX_DEPTH} deep.")
        if self._selections > MAX_SELECTIONS:
            message = f"The query and its fragments select more than {MAX_SELECTIONS:,} fields."
            raise QueryError("MAX_NODE_LIMIT_EXCEEDED", message)
        if self._nodes > MAX_NODES:
            message = f"The query could return more than {MAX_NODES:,} nodes: ask for fewer."
            raise QueryError("MAX_NODE_LIMIT_EXCEEDED", message)


def _page_size(size: int, argument: str, field: str) -> int:
    if 0 <= size <= MAX_PAGE_SIZE:
        return size
    kind = "EXCESSIVE_PAGINATION" if size > 0 else "INVALID_PAGINATION"
    message = (
        f"`{argument}` on `{field}` asks for {size} records; allowed are 0 to {MAX_PAGE_SIZE}."
    )
    raise QueryError(kind, message)


class Allowance:
    """Stops a query as it runs. Its true cost depends on the data, which no estimate knows."""

    def __init__(self) -> None:
        self._values = self._characters = 0
        # Processor time, so that a busy machine does not turn a good query into a refused one.
        self._deadline = time.thread_time() + MAX_PROCESSOR_SECONDS

    def spend(self, name: str | int, value: object) -> None:
        self._values += 1
        self._characters += len(str(name)) + (len(value) if isinstance(value, str) else 0)
        if self._values > MAX_REPLY_VALUES or self._characters > MAX_REPLY_CHARACTERS:
            raise Exhausted(
                f"The reply would hold more than {MAX_REPLY_VALUES:,} values"
                f" or {MAX_REPLY_CHARACTERS:,} characters: ask for fewer."
            )
        if time.thread_time() > self._deadline:
            raise Exhausted(f"The query took over {MAX_PROCESSOR_SECONDS} s of work: ask for less.")
