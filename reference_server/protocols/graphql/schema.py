"""The schema in `sdl/`, joined to its resolvers."""

from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.resources import files
from typing import Any

from graphql import (
    FieldNode,
    GraphQLError,
    GraphQLField,
    GraphQLInputObjectType,
    GraphQLInterfaceType,
    GraphQLObjectType,
    GraphQLOutputType,
    GraphQLResolveInfo,
    GraphQLScalarType,
    GraphQLSchema,
    GraphQLUnionType,
    Source,
    build_ast_schema,
    concat_ast,
    get_named_type,
    get_nullable_type,
    is_leaf_type,
    is_list_type,
    is_non_null_type,
    parse,
    print_ast,
)
from graphql.pyutils import camel_to_snake

from reference_server.protocols.graphql.connections import EMPTY
from reference_server.protocols.graphql.fields import Resolver, resolver_of
from reference_server.protocols.graphql.nodes import kind_of

_UNUSED = "unused.graphql"
_FILES = ("queries.graphql", "mutations.graphql", _UNUSED)
_ZEROS = {"Boolean": False, "Int": 0, "String": ""}


def _build() -> GraphQLSchema:
    for package in ("queries", "mutations"):
        import_module(f"{__package__}.{package}")
    folder = files(__package__) / "sdl"
    sources = [Source((folder / name).read_text("utf-8"), name) for name in _FILES]
    schema = build_ast_schema(concat_ast([parse(it) for it in sources]), assume_valid=True)
    for name, kind in schema.type_map.items():
        if isinstance(kind, GraphQLInterfaceType | GraphQLUnionType):
            kind.resolve_type = lambda value, *_: kind_of(value)
        elif isinstance(kind, GraphQLScalarType) and kind.ast_node:
            _accept_only_text(kind, schema.type_map["String"])
        elif isinstance(kind, GraphQLInputObjectType):
            for field_name, member in kind.fields.items():
                member.out_name = camel_to_snake(field_name.replace("OID", "Oid"))
        elif isinstance(kind, GraphQLObjectType) and kind.ast_node:
            for field_name, field in kind.fields.items():
                _bind(name, field_name, field)
    return schema


def _accept_only_text(scalar: GraphQLScalarType, string: Any) -> None:
    scalar.coerce_input_value = string.coerce_input_value
    scalar.coerce_input_literal = string.coerce_input_literal


def _bind(type_name: str, name: str, field: GraphQLField) -> None:
    for argument_name, argument in field.args.items():
        argument.out_name = camel_to_snake(argument_name)
    if field.ast_node and field.ast_node.loc and field.ast_node.loc.source.name == _UNUSED:
        nothing = _empty(field.type)
        resolver = Resolver(lambda _, **__: nothing)
    else:
        resolver = resolver_of(type_name, name)
    field.resolve = _adapted(resolver, is_leaf_type(get_named_type(field.type)))


def _empty(kind: GraphQLOutputType) -> object:
    name = get_named_type(kind).name
    if is_list_type(get_nullable_type(kind)):
        return []
    if name.endswith("Connection"):
        return EMPTY
    return _ZEROS.get(name, EMPTY) if is_non_null_type(kind) else None


def _adapted(resolver: Resolver, is_leaf: bool) -> Callable[..., object]:
    function = resolver.function

    def one_by_one(parents: list[object], **arguments: object) -> list[object]:
        return [function(parent, **arguments) for parent in parents]

    def in_cohort(parent: object, info: GraphQLResolveInfo[Any], /, **arguments: object) -> Any:
        _require_agreement(info.field_nodes)
        batch = function if resolver.is_batch else one_by_one
        return info.context.resolve(batch, parent, info, arguments)

    def alone(parent: object, info: GraphQLResolveInfo[Any], /, **arguments: object) -> Any:
        _require_agreement(info.field_nodes)
        return function(parent, **arguments)

    # An object needs its cohort even if it is at hand, because its own fields may read more.
    return alone if is_leaf and not resolver.is_batch else in_cohort


def _require_agreement(fields: Sequence[FieldNode]) -> None:
    """Two different requests under one name would both be given the first one's answer."""
    if len(fields) > 1 and len(set(map(_request, fields))) > 1:
        raise GraphQLError("Different fields or arguments share one name: give each an alias.")


def _request(field: FieldNode) -> tuple[str, ...]:
    return field.name.value, *sorted(map(print_ast, field.arguments or ()))


SCHEMA = _build()
