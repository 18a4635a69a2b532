"""Checking what clients send, whichever protocol carried it."""

import re
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import UNSET, Meta, UnsetType

from reference_server.domain.errors import Invalid

T = TypeVar("T")

MAX_NESTING = 64
MAX_INTEGER = 2**63 - 1
MAX_TEXT = 4 * 1024 * 1024

Name = Annotated[str, Meta(max_length=255)]
Line = Annotated[str, Meta(max_length=1024)]
Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Names = Annotated[list[Name], Meta(max_length=100)]

_MISSING = re.compile(r"Object missing required field `(\w+)`")


def parse(data: object, shape: type[T], resource: str = "Request") -> T:
    """Turn decoded JSON into `shape`, or say which field is wrong. Unknown fields are ignored."""
    _check_storable(data, resource, "body", MAX_NESTING)
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$")
        if missing := _MISSING.match(problem):
            raise Invalid(resource, missing[1], "is missing", "missing_field") from None
        raise Invalid(resource, path.strip(".`") or "body", f"is invalid: {problem}") from None


def _check_storable(value: Any, resource: str, field: str, levels_left: int) -> None:
    if isinstance(value, str):
        if "\0" in value:
            raise Invalid(resource, field, "contains a NUL character")
    elif isinstance(value, int):
        if abs(value) > MAX_INTEGER:
            raise Invalid(resource, field, "is a number out of range")
    elif isinstance(value, dict | list):
        if not levels_left:
            raise Invalid(resource, field, f"is nested more than {MAX_NESTING} deep")
        members = value.items() if isinstance(value, dict) else ((field, item) for item in value)
        for name, member in members:
            _check_storable(member, resource, name, levels_left - 1)


def not_blank(text: str, resource: str, field: str) -> str:
    if not text.strip():
        raise Invalid(resource, field, "cannot be blank", "missing_field")
    return text


def given(value: T | UnsetType, otherwise: T) -> T:
    """The value that a partial update sent, or the current one if it sent none."""
    return otherwise if isinstance(value, UnsetType) else value


def sent_fields(changes: msgspec.Struct) -> dict[str, Any]:
    """The fields that a partial update sent."""
    return {name: it for name, it in msgspec.structs.asdict(changes).items() if it is not UNSET}
