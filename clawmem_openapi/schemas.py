"""Turns the shorthand for a schema into JSON Schema."""

from typing import Any

Json = dict[str, Any]

_TYPES = {"string", "integer", "number", "boolean", "object", "null"}


def expand(written: Any, *, is_reply: bool = False) -> Json:
    match written:
        case str():
            return _alternatives(written.split("|"))
        case [item]:
            return {"type": "array", "items": expand(item, is_reply=is_reply)}
        case {"anyOf": choices}:
            return {"anyOf": [expand(choice, is_reply=is_reply) for choice in choices]}
        case {"is": base, **keywords}:
            return expand(base, is_reply=is_reply) | {str(k): v for k, v in keywords.items()}
    return _object(written, is_reply)


def _alternatives(words: list[str]) -> Json:
    if _TYPES.issuperset(words):
        return {"type": words if len(words) > 1 else words[0]}
    if "null" in words:
        return _or_null(_alternatives([word for word in words if word != "null"]))
    if len(words) == 1 and words[0][0].isupper():
        return {"$ref": f"#/components/schemas/{words[0]}"}
    return {"type": "string", "enum": words}


def _object(fields: Json, is_reply: bool) -> Json:
    properties, required = {}, []
    for key, written in fields.items():
        name, schema = key.removesuffix("!"), expand(written, is_reply=is_reply)
        if name != key:
            required.append(name)
        # Backends differ in whether they leave out an empty field or send null.
        properties[name] = _or_null(schema) if is_reply and name == key else schema
    return {"type": "object", "properties": properties} | (
        {"required": required} if required else {}
    )


def _or_null(schema: Json) -> Json:
    if isinstance(schema.get("type"), str) and "enum" not in schema:
        return schema | {"type": [schema["type"], "null"]}
    return {"anyOf": [schema, {"type": "null"}]}
