"""Noting each REST, GraphQL and Git request for its caller to see, without its secrets."""

import re
import time
from contextlib import suppress

import msgspec
from flask import Flask, Response, request
from flask.wrappers import Request

from reference_server.domain.errors import Unauthenticated
from reference_server.protocols.caller import context
from reference_server.storage.inspector.request_log import LoggedRequest, RequestLog

MAX_TEXT = 2000
_MAX_PARAMETERS = 12
_MAX_NAME = 50
_STARTED = "clawmem.started"
_SECRET_NAME = re.compile("token|secret|password|code|key", re.IGNORECASE)
_LONG_HEX = re.compile("[0-9a-fA-F]{40,}")
_HASH_LENGTH = 64  # Of a memory's hash, which a search must show whole. A token's is 40.
_OPERATION = re.compile(rb'"query"\s*:\s*"(?:\s|\\[nrt])*+((?:query|mutation)\b ?\w*)')
_REJECTION = re.compile(rb"[0-9a-f]{4}(?:ng |unpack (?!ok))([^\n]*)")


def install(app: Flask) -> None:
    log = app.extensions["request_log"] = RequestLog()

    @app.before_request
    def start() -> None:
        request.environ[_STARTED] = time.perf_counter()

    @app.after_request
    def record(response: Response) -> Response:
        sent: Request = request._get_current_object()  # type: ignore[attr-defined]
        if "HTTP_AUTHORIZATION" in sent.environ and sent.blueprint != "web":
            with suppress(Unauthenticated):  # A bad token belongs to nobody.
                log.add(_entry(context().user.id, sent, response))
        return response


def _entry(user_id: int, sent: Request, response: Response) -> LoggedRequest:
    protocol, operation, error = "REST", "", ""
    if sent.blueprint == "git_http":
        protocol, error = "Git", _git_error(sent, response)
    elif sent.endpoint == "graphql":
        protocol, error = "GraphQL", _json_error(response)
        if response.status_code == 200 and (named := _OPERATION.search(sent.get_data())):
            operation = _safe(named[1].decode())
    elif response.status_code >= 400:
        error = _json_error(response)
    query = _parameters(sent) if sent.query_string else []
    elapsed = time.perf_counter() - sent.environ.get(_STARTED, time.perf_counter())
    return LoggedRequest(
        user_id,
        time.time(),
        round(elapsed * 1000, 1),
        protocol,
        sent.method[:_MAX_NAME],
        _safe(sent.path),
        query,
        operation,
        response.status_code,
        error and _safe(error),
    )


def _parameters(sent: Request) -> list[tuple[str, str]]:
    """Only a search's text may be long."""
    return [
        (
            _safe(name, _MAX_NAME),
            "…" if _SECRET_NAME.search(name) else _safe(value, MAX_TEXT if name == "q" else 200),
        )
        for name, value in list(sent.args.items())[:_MAX_PARAMETERS]
    ]


def _json_error(response: Response) -> str:
    content = response.get_data() if response.is_json else b""
    if not content or (response.status_code < 400 and b'"errors":[' not in content):
        return ""
    body = msgspec.json.decode(content)
    causes = (it.get("message") for it in body.get("errors", ()) if isinstance(it, dict))
    return ": ".join(filter(None, [body.get("message"), "; ".join(filter(None, causes))]))


def _git_error(sent: Request, response: Response) -> str:
    if response.status_code >= 400:
        return response.get_data(as_text=True).strip()
    if sent.endpoint != "git_http.receive_pack":
        return ""
    # A push that is turned down is still a 200.
    return b"; ".join(_REJECTION.findall(response.get_data())).decode(errors="replace")


def _safe(text: str, limit: int = MAX_TEXT) -> str:
    """Cut what may be a token as Git cuts a commit's id, then keep both ends of a long text."""
    text = _LONG_HEX.sub(lambda it: it[0] if len(it[0]) == _HASH_LENGTH else f"{it[0][:7]}…", text)
    return text if len(text) <= limit else f"{text[: limit // 2]} … {text[-limit // 2 :]}"
