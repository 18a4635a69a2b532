"""Where each field's value comes from.

A resolver takes the parent and the field's arguments in snake case. A field without one reads the
attribute of its own name.
"""

from collections.abc import Callable, Iterable
from functools import partial
from operator import attrgetter
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeVar

from graphql.pyutils import camel_to_snake

Function = TypeVar("Function", bound=Callable[..., object])
Input = dict[str, Any]
Payload = dict[str, object]


class Resolver(NamedTuple):
    function: Callable[..., Any]
    is_batch: bool = False  # It takes a list of parents, and gives a list of values.


_resolvers: dict[tuple[str, str], Resolver] = {}
_subjects: dict[str, str] = {}


class Fields:
    """The fields of one or more types. `subject` is the part of a parent with the attributes."""

    def __init__(self, *types: str, subject: str | None = None) -> None:
        self._types = types
        if subject:
            _subjects.update(dict.fromkeys(types, f"{subject}."))

    def define(self, **functions: Callable[..., object]) -> None:
        for name, function in functions.items():
            self._add(name, Resolver(function))

    def define_through(self, part: Callable[[Any], object], **functions: Any) -> None:
        """These resolvers take a part of the parent in its place."""
        for name, function in functions.items():
            self._add(name, Resolver(partial(_through, part, function)))

    def define_batches(self, **functions: Callable[..., object]) -> None:
        """For any field that reads the database."""
        for name, function in functions.items():
            self._add(name, Resolver(function, is_batch=True))

    def field(self, function: Function) -> Function:
        self._add(function.__name__, Resolver(function))
        return function

    def batch(self, function: Function) -> Function:
        self.define_batches(**{function.__name__: function})
        return function

    def _add(self, name: str, resolver: Resolver) -> None:
        _resolvers.update({(type_name, name): resolver for type_name in self._types})


def _through(part: Any, function: Any, parent: object, /, **arguments: object) -> Any:
    return function(part(parent), **arguments)


def mutation(function: Callable[[Input], Payload]) -> Callable[[Input], Payload]:
    def resolve(_: None, input: Input) -> SimpleNamespace:
        return SimpleNamespace(
            client_mutation_id=input.get("client_mutation_id"), **function(input)
        )

    _resolvers["Mutation", function.__name__] = Resolver(resolve)
    return function


def resolver_of(type_name: str, field_name: str) -> Resolver:
    name = camel_to_snake(field_name)
    attribute = Resolver(attrgetter(_subjects.get(type_name, "") + name))
    return _resolvers.get((type_name, name), attribute)


def renamed(fields: Input, **names: str) -> Input:
    """Those of an input's fields that were sent, under the names that a service knows."""
    return {ours: fields[theirs] for ours, theirs in names.items() if theirs in fields}


def present(fields: Input) -> Input:
    """For fields that cannot be cleared: there a null asks for no change."""
    return {name: value for name, value in fields.items() if value is not None}


def lowered(names: Iterable[str | None]) -> list[Any]:
    """An enum's values in the domain's spelling."""
    return [name.lower() for name in names if name]


def is_descending(order_by: Input | None) -> bool:
    return order_by is not None and order_by["direction"] == "DESC"
