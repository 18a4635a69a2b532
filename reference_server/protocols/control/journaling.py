"""Noting requests in the journal as they are, and showing them without their secrets."""

import codecs
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Annotated, Any
from urllib.parse import parse_qs, parse_qsl

import msgspec
from flask import Request, Response
from msgspec import Meta, Struct
from msgspec.structs import replace
from werkzeug.datastructures import EnvironHeaders
from werkzeug.exceptions import HTTPException

from reference_server.domain.errors import Unauthenticated
from reference_server.domain.times import now
from reference_server.protocols import faults
from reference_server.protocols.caller import context, presented_token
from reference_server.protocols.rest.requests import MAX_BODY_BYTES
from reference_server.services.inspector.redaction import HIDDEN, Redaction
from reference_server.storage.control.journal import Exchange

MAX_KEPT_BYTES = 8 * 2**20  # Of one body. It holds the longest text that can be stored.
_HEADERS = ("HTTP_", "CONTENT_")
_PATTERN = Meta(description="A pattern, in which `*` matches anything.")
_CONTENT = Meta(description="Parsed if it is JSON or a form, else text. Null if empty, or Git's.")


class Entry(Struct, kw_only=True):
    """One request. Every token in it reads `[hidden]`."""

    id: Annotated[int, Meta(description="Rises by one with each arrival.")]
    at: str
    method: str
    path: str
    query: dict[str, str | list[str]]
    headers: Annotated[dict[str, str], Meta(description="Names are in lower case.")]
    actor: Annotated[str | None, Meta(description="Null without a token that works.")]
    status: Annotated[int | None, Meta(description="Null while it waits, and if it was dropped.")]
    body: Annotated[Any, _CONTENT]
    reply: Annotated[Any, _CONTENT]
    fault: Annotated[str | None, Meta(description="Those that struck, joined by commas.")]
    truncated: Annotated[bool, Meta(description="A body passed 8 MiB, and is cut there.")]


class Filter(Struct, forbid_unknown_fields=True):
    """One that could match nothing is refused, lest a test pass on an empty list."""

    method: Annotated[str, Meta(pattern="^[A-Za-z]+$")] | None = None
    path: Annotated[str, _PATTERN, Meta(pattern="^[/*]")] = "*"
    actor: str | None = None
    status: Annotated[int, Meta(ge=100, le=599)] | None = None
    fault: Annotated[str, _PATTERN] | None = None
    after: Annotated[int, Meta(description="Only entries with a greater id.")] = 0

    def admits(self, it: Exchange) -> bool:
        return (
            it.id > self.after
            and (self.method is None or self.method.upper() == it.method)
            and any(fnmatchcase(path, self.path) for path in faults.spellings(it.path))
            and (self.actor is None or self.actor.lower() == (it.actor or "").lower())
            and self.status in (None, it.status)
            and (self.fault is None or bool(it.fault and fnmatchcase(it.fault, self.fault)))
        )


def arrival(key: int, sent: Request) -> Exchange:
    """Nothing is parsed until it is shown: most entries never are."""
    token = actor = None
    with suppress(Unauthenticated):
        token = presented_token()
        actor = context().user.login
    return Exchange(
        id=key,
        at=now(),
        method=sent.method,
        path=sent.path,
        query=sent.environ["QUERY_STRING"],
        headers={name: it for name, it in sent.environ.items() if name.startswith(_HEADERS)},
        token=token,
        actor=actor,
        body=_body(sent) if sent.content_length else b"",
    )


def so_far(it: Exchange, sent: Response | None = None) -> Exchange:
    it = replace(it, fault=faults.struck())
    if sent is None or (answer := faults.answer(sent)) is None:
        return it
    is_git = (answer.content_type or "").startswith("application/x-git")
    reply = b"" if is_git or answer.is_streamed else answer.get_data()
    return replace(it, status=answer.status_code, reply=reply[: MAX_KEPT_BYTES + 1])


def shown(it: Exchange, redaction: Redaction) -> Entry:
    token = it.token or ""
    headers = {
        name.lower(): _credentials(value) if name.endswith("Authorization") else value
        for name, value in EnvironHeaders(it.headers)
    }
    parameters = parse_qs(it.query, keep_blank_values=True)
    query = {name: values if values[1:] else values[0] for name, values in parameters.items()}
    is_form = headers.get("content-type", "").startswith("application/x-www-form-urlencoded")
    return Entry(
        id=it.id,
        at=it.at,
        method=it.method,
        path=redaction.hide(it.path, token),
        query=redaction.hide(query, token),
        headers=redaction.hide(headers, token),
        actor=it.actor,
        status=it.status,
        body=_content(it.body, redaction, token, is_form=is_form),
        reply=_content(it.reply, redaction, token),
        fault=it.fault,
        truncated=max(len(it.body), len(it.reply)) > MAX_KEPT_BYTES,
    )


def _body(sent: Request) -> bytes:
    """Read now, because a fault may answer before any route does. The route gets the same."""
    if sent.blueprint == "git_http":
        return b""
    sent.max_content_length = MAX_BODY_BYTES + 1
    try:
        return sent.get_data()[: MAX_KEPT_BYTES + 1]
    except HTTPException:  # The route refuses it in its own words.
        return b""


def _credentials(header: str) -> str:
    scheme = header.partition(" ")[0]
    return f"{scheme} {HIDDEN}" if scheme.lower() in ("token", "bearer", "basic") else HIDDEN


def _content(raw: bytes, redaction: Redaction, token: str, *, is_form: bool = False) -> Any:
    with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return redaction.hide(msgspec.json.decode(raw.removeprefix(codecs.BOM_UTF8)), token)
    text = raw[:MAX_KEPT_BYTES].decode(errors="replace")
    return redaction.hide((is_form and dict(parse_qsl(text))) or text or None, token)
