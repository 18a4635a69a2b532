"""Server errors that a check met on its way. None is lost, even if the check rode over it."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, unquote

from jsonschema_rs import Draft202012Validator

from clawmem_openapi import document
from conformance.client.redaction import one_line
from conformance.client.routes import GRAPHQL, operation_of, route_of
from conformance.client.target import Target
from conformance.client.transcript import Exchange, Transcript
from conformance.errors import Violation
from conformance.spec.operations import Json, Operation, resolved

# The document allows these, but only a SHOULD asks that they be survived.
_HOSTILE_TEXT = re.compile(r"\\u0000|\\ud[89a-f]|\x00|\ufffd|(?<![\w.-])\d{19,}(?![\w-])", re.I)
_OVERSIZED = 2**20  # A server may hang up on such a body before it has all been sent.


def crashes_in(transcript: Transcript, target: Target) -> Iterator[tuple[str | None, Violation]]:
    """The first for each route, with the requirement whose set-up met it. Each is given once."""
    seen = set()
    crashes, transcript.crashes = transcript.crashes, []
    for index, setting_up in crashes:
        exchange = transcript.raw[index]
        route = route_of(target, exchange.method, exchange.target)
        if route and route not in seen and _is_valid(exchange, route, target):
            seen.add(route)
            got = f"{exchange.status or 'no reply'} {one_line(exchange.received)}".strip()
            yield setting_up, Violation(f"no server error from {route}", got, exchange=index)


def _is_valid(exchange: Exchange, route: str, target: Target) -> bool:
    if _HOSTILE_TEXT.search(f"{unquote(exchange.target)} {exchange.sent}"):
        return False
    if exchange.status is None and len(exchange.sent) > _OVERSIZED:
        return False
    operation = operation_of(target, exchange.method, exchange.target)
    if operation is None and route != GRAPHQL:
        return not exchange.sent  # Git's own requests, and not the packs that checks forge.
    if exchange.headers.get("Content-Type") == "application/x-www-form-urlencoded":
        return True
    try:
        body = json.loads(exchange.sent) if exchange.sent else {}
    except (ValueError, RecursionError):
        return False
    return _is_allowed(operation, exchange.target, body) if operation else _is_graphql(body)


def _is_graphql(body: Any) -> bool:
    from graphql import GraphQLError, parse  # Slow to import.

    try:
        return bool(parse(body["query"]))
    except (GraphQLError, KeyError, TypeError):
        return False


def _is_allowed(operation: Operation, url: str, body: object) -> bool:
    given = dict(parse_qsl(url.partition("?")[2], keep_blank_values=True))
    for parameter in operation.query:
        text, schema = given.get(parameter["name"]), parameter["schema"]
        if text is not None and not _fits(_typed(text, schema), schema):
            return False
    return operation.body is None or _fits(body, operation.body["schema"])


def _typed(text: str, schema: Json) -> object:
    kind = resolved(schema).get("type")
    if kind == "boolean":
        return {"true": True, "false": False}.get(text, text)
    return int(text) if kind == "integer" and text.isdecimal() else text


def _fits(value: Any, schema: Json) -> bool:
    whole = schema | {"components": {"schemas": document()["components"]["schemas"]}}
    return Draft202012Validator(whole, validate_formats=True).is_valid(value)
