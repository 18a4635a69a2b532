"""Reading a request's body and query string."""

import codecs
import re
from typing import Any, TypeVar, get_args

import msgspec
from flask import request
from werkzeug.exceptions import RequestEntityTooLarge

from reference_server.domain import inputs
from reference_server.domain.errors import Invalid, Malformed, TooLarge
from reference_server.domain.paging import Window
from reference_server.domain.times import Timestamp, parse_time

T = TypeVar("T")

MAX_BODY_BYTES = 32 * 1024 * 1024
MAX_BODY_VALUES = 250_000
DEFAULT_PAGE_SIZE = 30
MAX_PAGE_SIZE = 100
_MAX_PAGE = 10**12
_BLOCK_BYTES = 2**16


def json_body() -> Any:
    """The decoded body, whatever its content type says. No body at all is `{}`."""
    request.max_content_length = MAX_BODY_BYTES + 1  # A chunked body is cut off there, silently.
    try:
        raw = request.get_data()
        if len(raw) > MAX_BODY_BYTES:
            raise RequestEntityTooLarge
        _check_value_count(raw)
        data = msgspec.json.decode(raw.removeprefix(codecs.BOM_UTF8).strip() or b"{}")
    except RequestEntityTooLarge:
        raise TooLarge(f"The request body is larger than {MAX_BODY_BYTES} bytes") from None
    except RecursionError:
        raise Malformed(f"Problems parsing JSON: nested over {inputs.MAX_NESTING} deep") from None
    except msgspec.DecodeError as error:
        # msgspec reports half a surrogate pair at the end of a string as truncation.
        hint = ", or it has a lone surrogate" if b"\\ud" in raw or b"\\uD" in raw else ""
        raise Malformed(f"Problems parsing JSON: {error}{hint}") from None
    return {} if data is None else data  # gh sends `null` for a call with no fields.


def _check_value_count(raw: bytes) -> None:
    """Count before decoding, since a decoded value takes some twenty times the room."""
    if len(raw) <= MAX_BODY_VALUES:
        return
    values, in_string, escape = 0, False, b""
    for start in range(0, len(raw), _BLOCK_BYTES):  # Other threads get their turns between blocks.
        block = escape + raw[start : start + _BLOCK_BYTES]
        block = block.replace(b"\\\\", b"").replace(b'\\"', b"")
        parts = block.split(b'"')
        values += sum(map(b"".join(parts[in_string::2]).count, b",[{"))
        if values > MAX_BODY_VALUES:
            raise TooLarge(f"The request body has more than {MAX_BODY_VALUES} JSON values")
        in_string ^= len(parts) % 2 == 0
        escape = b"\\" if block.endswith(b"\\") else b""


def body(shape: type[T], resource: str = "Request") -> T:
    return inputs.parse(json_body(), shape, resource)


def window() -> Window:
    """The page asked for. As on GitHub, a value that makes no sense means the default."""
    page = min(_positive("page", 1), _MAX_PAGE)
    size = min(_positive("per_page", DEFAULT_PAGE_SIZE), MAX_PAGE_SIZE)
    return Window((page - 1) * size, size)


def choice(name: str, options: Any, default: str | None) -> Any:
    """A query parameter that must be one of a tuple's or a `Literal`'s values."""
    allowed = get_args(options) or options
    value = parameter(name)
    if value and value not in allowed:
        raise Invalid("Request", name, f"must be one of {', '.join(allowed)}")
    return value or default


def choice_or_all(name: str, options: Any, default: str = "all") -> Any:
    """Like `choice`, but `all` is allowed too, and gives None."""
    value = choice(name, (*(get_args(options) or options), "all"), default)
    return None if value == "all" else value


def descending(*, by_default: bool, name: str = "direction") -> bool:
    return bool(choice(name, ("asc", "desc"), "desc" if by_default else "asc") == "desc")


def parameter(name: str) -> str:
    """A query parameter, empty if it is absent. Werkzeug's `get` builds an exception for that."""
    given = request.args
    return given[name] if name in given else ""  # noqa: SIM401


def flag(name: str) -> bool:
    return parameter(name).lower() in ("true", "1")


def accepts(form: str) -> bool:
    """Whether one of GitHub's own media types was asked for, such as `raw` or `diff`."""
    pattern = rf"application/vnd\.github(\.v3)?\.{form}\b"
    return bool(re.search(pattern, request.headers.get("Accept", "")))


def comma_list(name: str) -> list[str]:
    items = (item.strip() for item in parameter(name).split(","))
    return list(dict.fromkeys(filter(None, items)))


def moment(name: str) -> Timestamp | None:
    text = parameter(name)
    # The plus sign of a time zone reads as a space unless the client escaped it.
    return parse_time(text.replace(" ", "+"), "Request", name) if text else None


def _positive(name: str, default: int) -> int:
    try:
        return max(int(parameter(name) or 0), 0) or default
    except ValueError:
        return default
