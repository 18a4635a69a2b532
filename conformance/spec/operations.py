"""The operations of the OpenAPI document."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from clawmem_openapi import document
from conformance.spec.catalogue import Capability

Json = dict[str, Any]

_PARAMETER = re.compile(r"\{(\w+)\}")
_MAY_HOLD_SLASHES = {"basehead", "branch", "dir", "name", "path", "ref"}


@dataclass(frozen=True, eq=False)
class Operation:
    method: str
    path: str
    definition: Json

    def __str__(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def id(self) -> str:
        return str(self.definition["operationId"])

    @property
    def group(self) -> str:
        return str(self.definition["tags"][0])

    @property
    def capability(self) -> Capability | None:
        return self.definition.get("x-capability")

    @property
    def is_extension(self) -> bool:
        return len(self.definition.get("servers", ())) > 1

    @property
    def needs_token(self) -> bool:
        return "security" not in self.definition

    @property
    def path_parameters(self) -> list[str]:
        return _PARAMETER.findall(self.path)

    @property
    def query(self) -> list[Json]:
        return [it for it in self.definition["parameters"] if it["in"] == "query"]

    @property
    def body(self) -> Json | None:
        """Its `schema`, and perhaps an `example`."""
        request = self.definition.get("requestBody")
        return request["content"]["application/json"] if request else None

    def reply_schema(self, status: int) -> Json | None:
        response = resolved(self.definition["responses"].get(str(status), {}))
        schema: Json | None = response.get("content", {}).get("application/json", {}).get("schema")
        return schema

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        def wildcard(found: re.Match[str]) -> str:
            return ".+" if found[1] in _MAY_HOLD_SLASHES else "[^/]+"

        return re.compile(_PARAMETER.sub(wildcard, self.path.rstrip("/")) + "/?")


@cache
def operations() -> dict[str, Operation]:
    """By id, in the document's order."""
    return {
        definition["operationId"]: Operation(method.upper(), path, definition)
        for path, item in document()["paths"].items()
        for method, definition in item.items()
    }


def operation_at(method: str, path: str) -> Operation | None:
    """`path` is below a prefix, without a query."""
    return next((it for it in _literal_paths_first(method) if it.pattern.fullmatch(path)), None)


def resolved(part: Json) -> Json:
    """What a `$ref` in the document leads to, or else `part` itself."""
    if "$ref" not in part:
        return part
    section, name = part["$ref"].split("/")[-2:]
    return resolved(document()["components"][section][name])


@cache
def _literal_paths_first(method: str) -> list[Operation]:
    of_method = (it for it in operations().values() if it.method == method)
    return sorted(of_method, key=lambda it: [part[:1] == "{" for part in it.path.split("/")])
