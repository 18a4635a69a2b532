"""Queries and bodies for an operation, from schemathesis. It sends nothing itself."""

import json
import random
import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import hypothesis
import schemathesis
from schemathesis import APIOperation, Case, GenerationMode
from schemathesis.core import NotSet

from clawmem_openapi import document
from conformance.spec.operations import Json, Operation
from conformance.spec.selection import Depth

_VALID, _INVALID, _AT_DEPTH = 4, 7, 100  # For an operation with a body. A query gets half.


@dataclass(frozen=True)
class Input:
    query: Json = field(default_factory=dict)
    body: Any = None  # Bytes are sent as they are, None is no body, and the rest is JSON.

    @classmethod
    def of(cls, case: Case[Any]) -> "Input":
        return cls(dict(case.query or {}), None if isinstance(case.body, NotSet) else case.body)


def example(operation: Operation) -> Input:
    query = {it["name"]: "deploys" for it in operation.query if it["required"]}
    return Input(query, operation.body and operation.body.get("example", {}))


def generate(operation: Operation, valid: bool, depth: Depth, seed: int) -> list[Input]:
    if not (operation.query or operation.body):
        return []
    shape = _shape(operation)
    mode = GenerationMode.POSITIVE if valid else GenerationMode.NEGATIVE
    if depth == "deep":
        return _edges(shape, mode) + _at_random(shape, mode, _AT_DEPTH, seed)
    # Of the two sources, each kind of input comes from the one that makes it more cheaply.
    count = (_VALID if valid else _INVALID) // (1 if operation.body else 2)
    if valid:
        return _at_random(shape, mode, count, seed)
    edges = _edges(shape, mode)
    return random.Random(f"{seed} {operation.id}").sample(edges, min(count, len(edges)))


@cache
def _edges(shape: str, mode: GenerationMode) -> list[Input]:
    """Each tries one boundary, word or type."""
    operation = _alone(shape)
    schema = operation.schema
    cases = schema.iter_coverage_cases(
        operation, generation_modes=[mode], generation_config=schema.config.generation
    )
    return [Input.of(case) for case in cases if case.method.lower() == operation.method]


@cache
def _at_random(shape: str, mode: GenerationMode, count: int, seed: int) -> list[Input]:
    drawn: list[Input] = []

    @hypothesis.seed(f"{seed} {shape}")
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=count + 1,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        deadline=None,
        database=None,
    )
    @hypothesis.given(_alone(shape).as_strategy(mode))
    def draw(case: Case[Any]) -> None:
        drawn.append(Input.of(case))

    draw()
    return drawn[1:]  # The first is the simplest, whatever the seed.


def _shape(operation: Operation) -> str:
    """Without its path and its token, which are never generated. Operations share a shape."""
    shape: Json = {"parameters": operation.query, "responses": {}}
    if operation.body:
        content = {"application/json": {"schema": operation.body["schema"]}}
        shape["requestBody"] = {"required": True, "content": content}
    return json.dumps(shape)


@cache
def _alone(shape: str) -> APIOperation[Any, Any, Any, Any]:
    whole = document()
    part = {
        "openapi": whole["openapi"],
        "info": whole["info"],
        "paths": {"/": {"post": json.loads(shape)}},
        "components": {"schemas": _schemas_used_by(shape)},
    }
    # Given no settings, schemathesis would read a file of the user's.
    config = schemathesis.Config.from_dict({"generation": {"allow-x00": False}})
    return schemathesis.openapi.from_dict(part, config=config)["/"]["POST"]


def _schemas_used_by(text: str) -> Json:
    used: Json = {}
    for name in re.findall(r"#/components/schemas/(\w+)", text):
        schema = document()["components"]["schemas"][name]
        used |= {name: schema, **_schemas_used_by(json.dumps(schema))}
    return used
