"""Declaring a control route once, for Flask and for the OpenAPI document."""

import inspect
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, NamedTuple, TypeVar, get_type_hints

import msgspec
from flask import Blueprint, Response, request

from reference_server.domain.errors import Invalid
from reference_server.protocols.control import PREFIX
from reference_server.protocols.rest.replies import Json, reply
from reference_server.protocols.rest.requests import body

View = TypeVar("View", bound=Callable[..., object])

_REFERENCE = "#/components/schemas/{name}"

blueprint = Blueprint("control", __name__, url_prefix=PREFIX)


class Problem(msgspec.Struct):
    """A 422 about one field names it in `errors`."""

    message: str
    errors: list[dict[str, str]] = []


class _Route(NamedTuple):
    method: str
    path: str
    status: int
    view: Callable[..., object]
    types: dict[str, Any]


_routes: list[_Route] = []


def operation(method: str, path: str, status: int = 200) -> Callable[[View], View]:
    """A view's `sent` is the JSON body, its `wanted` the query, and its `name` is in the path."""

    def declare(view: View) -> View:
        types = get_type_hints(view)
        _routes.append(_Route(method, path, status, view, types))

        def handle(**arguments: object) -> Response:
            if "sent" in types:
                arguments["sent"] = body(types["sent"])
            if "wanted" in types:
                arguments["wanted"] = _query(types["wanted"])
            return reply(view(**arguments), status)

        rule = path.format(name="<name>")
        blueprint.add_url_rule(rule, view.__name__, handle, methods=[method])
        return view

    return declare


def document() -> Json:
    schemas: Json = {}

    def schema(shape: object) -> Json:
        [it], named = msgspec.json.schema_components([shape], ref_template=_REFERENCE)
        schemas.update(named)
        return it

    paths: Json = {}
    for it in _routes:
        paths.setdefault(it.path, {})[it.method.lower()] = _described(it, schema)
    return {
        "openapi": "3.1.0",
        "info": {"title": "ClawMem test control", "version": version("clawmem-conformance")},
        "servers": [{"url": PREFIX}],
        "security": [{"key": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {
                "key": {"type": "http", "scheme": "bearer", "description": "CLAWMEM_CONTROL_KEY"}
            },
            "schemas": schemas,
        },
    }


def _described(it: _Route, schema: Callable[[object], Json]) -> Json:
    def content(shape: object) -> Json:
        return {"content": {"application/json": {"schema": schema(shape)}}}

    fields = msgspec.structs.fields(it.types["wanted"]) if "wanted" in it.types else ()
    parameters: list[Json] = [
        {"name": field.name, "in": "query", "schema": schema(field.type)} for field in fields
    ]
    if "name" in it.types:
        parameters.append({"name": "name", "in": "path", "required": True, "schema": schema(str)})
    return {
        "operationId": it.view.__name__,
        "description": inspect.getdoc(it.view),
        "parameters": parameters,
        **({"requestBody": content(it.types["sent"])} if "sent" in it.types else {}),
        "responses": {
            str(it.status): {"description": "Done", **content(it.types["return"])},
            "4XX": {"description": "Refused. Without the key, 404", **content(Problem)},
        },
    }


def _query(shape: type) -> object:
    try:
        return msgspec.convert(request.args.to_dict(), shape, strict=False)
    except msgspec.ValidationError as error:
        raise Invalid("Request", "query", f"is invalid: {error}") from None
