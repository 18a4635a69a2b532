"""Turns a generated input into a request that touches only what the run created."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import quote

from conformance.checks.contract import schemas
from conformance.checks.contract.generating import Input, example
from conformance.checks.contract.scene import Scene
from conformance.checks.contract.targets import targets
from conformance.client.http import Http, Options, segment
from conformance.client.reply import Reply
from conformance.spec.operations import Json, Operation

# A mention or a reference could reach someone else's login or issue.
_HARMLESS = str.maketrans("@#", "＠＃")
_SEARCH_SYNTAX = re.compile(r'[:"()\\-]|\b(?:OR|NOT)\b')


@dataclass(frozen=True)
class Request:
    operation: Operation
    caller: Http
    path: str
    query: dict[str, str]
    body: Any

    def send(self, http: Http | None = None, prefix: str = "") -> Reply:
        options: Options = {"params": self.query}
        if isinstance(self.body, bytes):
            options["content"] = self.body
        elif self.body is not None:
            options["json"] = self.body
        http, method = http or self.caller, self.operation.method
        if self.operation.is_extension and not prefix:
            return http.extension(method, self.path, **options)
        return http.request(method, prefix + self.path, **options)

    @property
    def is_malformed(self) -> bool:
        if not self.operation.body or self.body is None:
            return False
        if isinstance(self.body, bytes):
            return bool(self.body.strip())
        return schemas.is_malformed(self.body, self.operation.body["schema"])


def confine(operation: Operation, generated: Input, scene: Scene, **given: object) -> Request:
    """`given` outranks the scene, by the name of a path parameter."""
    aimed, real = targets(operation), partial(getattr, scene)
    values = {it: given.get(it) or real(aimed[it]) for it in operation.path_parameters}
    path = operation.path.format_map({name: _in_path(name, str(it)) for name, it in values.items()})
    query, body = _aimed(operation, generated, real)
    return Request(operation, real(aimed["caller"]).http, path, query, body)


def as_sent(operation: Operation, generated: Input) -> str:
    """Equal for two inputs that differ only in what `confine` drops or replaces."""
    sent = _aimed(operation, generated, lambda attribute: f"<{attribute}>")
    return json.dumps(sent, sort_keys=True, default=lambda content: {"": repr(content)})


def _aimed(
    operation: Operation, generated: Input, real: Callable[[str], Any]
) -> tuple[dict[str, str], Any]:
    """The query and the body. `real` gives an attribute of the scene."""
    aimed = targets(operation)

    def replace(name: str, value: Any) -> Any:
        if name == "Query":
            scope = f"repo:{real('owner')}/{real('repo')} user:{real('owner')}"
            return f"{_SEARCH_SYNTAX.sub(' ', _as_text(value))} {scope}"
        return real(aimed[name]) if name in aimed else value

    def confined(value: Any, schema: Json, fallback: Any) -> Any:
        if isinstance(value, dict) and isinstance(fallback, dict):
            # What the example aims at a real thing is always sent: `private`, say.
            fields = schema.get("properties", {})
            value = value | {k: it for k, it in fallback.items() if is_aimed(fields.get(k, {}))}
        return schemas.declared(_harmless(value), schema, replace)

    def is_aimed(schema: Json) -> bool:
        name = schema.get("$ref", "").rpartition("/")[2]
        return name in aimed or (name == "Query" and not generated.query.get("q"))

    plain, body = example(operation), generated.body
    parameters = {"properties": {it["name"]: it["schema"] for it in operation.query}}
    query = confined(generated.query, parameters, plain.query)
    if operation.body and not isinstance(body, bytes):
        body = confined(body, operation.body["schema"], plain.body)
    return {name: _as_text(value) for name, value in query.items()}, body


def _in_path(name: str, value: str) -> str:
    return segment(value) if name in ("name", "slug") else quote(value)


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _harmless(value: Any) -> Any:
    match value:
        case str():
            return value.translate(_HARMLESS)
        case list():
            return list(map(_harmless, value))
        case dict():
            return {key: _harmless(it) for key, it in value.items()}
    return value
