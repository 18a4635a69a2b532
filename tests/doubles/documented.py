"""A backend written from the OpenAPI document alone: it knows no field that is not declared."""

import json

from conformance.spec.operations import operation_at, resolved
from tests.doubles.calls import succeeded


def _declared(value, schema):
    schema = resolved(schema)
    if "anyOf" in schema:
        kind = "items" if isinstance(value, list) else "properties"
        fitting = [choice for choice in map(resolved, schema["anyOf"]) if kind in choice]
        return _declared(value, fitting[0]) if fitting else value
    if isinstance(value, list) and "items" in schema:
        return [_declared(item, schema["items"]) for item in value]
    if isinstance(value, dict) and (fields := schema.get("properties")):
        return {key: _declared(it, fields[key]) for key, it in value.items() if key in fields}
    return value


def only_what_is_declared(call):
    operation = operation_at(call.method, call.path or "/") if call.prefix else None
    if operation is None:
        return call.forward()
    call.felt("only what the document declares")
    names = {parameter["name"] for parameter in operation.query}
    call = call.but(query=tuple(pair for pair in call.query if pair[0] in names))
    if operation.body and (sent := _declared(call.json, operation.body["schema"])) != call.json:
        call = call.with_json(sent)
    response = call.forward()
    schema = operation.reply_schema(response.status_code)
    if schema and succeeded(response) and response.is_json and response.get_data():
        response.set_data(json.dumps(_declared(response.get_json(), schema)))
    return response
