"""Values, measured against the document's schemas."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from jsonschema_rs import Draft202012Validator, ValidationError

from clawmem_openapi import document
from conformance.spec.operations import Json, resolved

Rewrite = Callable[[str, Any], Any]  # Takes the name of a shared schema, and a value of it.


def errors(value: Any, schema: Json) -> list[ValidationError]:
    return list(_validator(json.dumps(schema)).iter_errors(value))


def is_malformed(value: Any, schema: Json) -> bool:
    """Whether it lacks a field, or has a wrong type or word. Limits and nulls may differ."""
    return any(map(_is_beyond_doubt, errors(value, schema)))


def declared(value: Any, schema: Json, rewrite: Rewrite = lambda _, value: value) -> Any:
    """`value` without the fields that `schema` does not name."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return rewrite(name, declared(value, document()["components"]["schemas"][name], rewrite))
    if "anyOf" in schema:
        return None if value is None else declared(value, _nearest(value, schema["anyOf"]), rewrite)
    if "items" in schema and isinstance(value, list):
        return [declared(item, schema["items"], rewrite) for item in value]
    if "items" in schema:  # A lenient backend may take one item for a list of it.
        return value and declared(value, schema["items"], rewrite)
    if "properties" in schema and isinstance(value, dict):
        fields = schema["properties"]
        return {k: declared(it, fields[k], rewrite) for k, it in value.items() if k in fields}
    return value


def _nearest(value: Any, choices: list[Json]) -> Json:
    kind = "items" if isinstance(value, list) else "properties" if isinstance(value, dict) else ""
    return next((choice for choice in choices if kind in resolved(choice)), choices[0])


def _is_beyond_doubt(error: ValidationError) -> bool:
    keyword = error.schema_path[-1]
    if keyword == "anyOf":
        choices = getattr(error.kind, "context", [])
        return all(any(map(_is_beyond_doubt, choice)) for choice in choices)
    return keyword in ("type", "required", "enum") and error.instance is not None


@cache
def _validator(schema: str) -> Draft202012Validator:
    components = {"schemas": document()["components"]["schemas"]}
    return Draft202012Validator(
        json.loads(schema) | {"components": components}, validate_formats=True
    )
