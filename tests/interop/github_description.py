"""GitHub's official description of its REST API, from `@octokit/openapi`."""

import json
import re
from functools import cache

import jsonschema_rs

from tests.interop.tools import npm_file

_PROSE = {"description", "example", "examples", "title"}


@cache
def description():
    file = npm_file("@octokit/openapi/generated/api.github.com.json")
    return json.loads(file.read_bytes())


@cache
def by_id():
    return {
        definition["operationId"]: definition
        for item in description()["paths"].values()
        for definition in item.values()
    }


def counterpart(operation):
    """GitHub's definition of one of our operations, if it has one at that method and path."""
    return _by_shape().get((operation.method.lower(), _shape(operation.path)))


def resolved(part):
    if "$ref" not in part:
        return part
    section, name = part["$ref"].split("/")[-2:]
    return resolved(description()["components"][section][name])


def json_schema(holder):
    """Of a response or a request body, or None if it has no JSON."""
    content = resolved(holder).get("content", {})
    schema = content.get("application/json", {}).get("schema")
    return schema and _plain(schema)


def validator(schema):
    return jsonschema_rs.Draft202012Validator(schema, validate_formats=False)


def _plain(schema):
    """With references followed, and OpenAPI 3.0's `nullable` in JSON Schema's words."""
    schema = {key: it for key, it in resolved(schema).items() if key not in _PROSE}
    for key in schema.keys() & {"items", "additionalProperties"}:
        schema[key] = _plain(schema[key]) if isinstance(schema[key], dict) else schema[key]
    for key in schema.keys() & {"allOf", "anyOf", "oneOf"}:
        schema[key] = list(map(_plain, schema[key]))
    if "properties" in schema:
        schema["properties"] = {name: _plain(it) for name, it in schema["properties"].items()}
    if not schema.pop("nullable", False):
        return schema
    if "type" in schema and not schema.keys() & {"enum", "allOf", "anyOf", "oneOf"}:
        return schema | {"type": [schema["type"], "null"]}
    return {"anyOf": [schema, {"type": "null"}]}


@cache
def _by_shape():
    return {
        (method, _shape(path)): definition
        for path, item in description()["paths"].items()
        for method, definition in item.items()
    }


def _shape(path):
    return re.sub(r"\{\w+\}", "*", path)
