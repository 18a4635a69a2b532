"""Noting each request that comes with a token, for its caller to see."""

import re
import time
from contextlib import suppress
from itertools import islice

import msgspec
from flask import Flask, Response, current_app, request
from flask.wrappers import Request

from reference_server.domain.errors import Unauthenticated
from reference_server.domain.times import clock
from reference_server.protocols import faults
from reference_server.protocols.caller import context, presented_token, store
from reference_server.services.inspector.redaction import Redaction, without
from reference_server.storage.inspector.request_log import RING_BYTES, LoggedRequest, RequestLog

_MAX_TEXT = 1000
_MAX_PARAMETERS = 12
_MAX_SEARCH_BYTES = RING_BYTES // 4
_STARTED = "clawmem.started"
_OPERATION = re.compile(rb'"query"\s*:\s*"(?:\s|\\[nrt])*+((?:query|mutation)\b ?\w*)')
_REJECTION = re.compile(rb"[0-9a-f]{4}(?:ng |unpack (?!ok))([^\n]*)")
_TOTAL = re.compile(rb'"total_count":([0-9]+)')
_PROTOCOLS = {"git_http": "Git", "graphql": "GraphQL", "web": "Page"}


def install(app: Flask) -> None:
    log = app.extensions["request_log"] = RequestLog()

    @app.before_request
    def start() -> None:
        request.environ[_STARTED] = time.perf_counter()

    @app.after_request
    def record(response: Response) -> Response:
        if "HTTP_AUTHORIZATION" in request.environ:
            with suppress(Unauthenticated):  # A bad token belongs to nobody.
                log.add(_entry(context().user.id, faults.answer(response)))
        return response


def redaction(*more: str) -> Redaction:
    """For showing what was recorded."""
    seeded = current_app.extensions.get("seeded")
    tokens = [it.token for it in seeded.identities] if seeded else []
    return Redaction(store(), [*tokens, *more])


def _entry(user_id: int, answer: Response | None) -> LoggedRequest:
    environ, token = request.environ, presented_token() or ""
    sent: Request = environ["werkzeug.request"]  # Quicker to read than its proxy.
    endpoint, ended = sent.endpoint or "", time.perf_counter()
    protocol = _PROTOCOLS.get(endpoint.partition(".")[0], "REST")
    operation = error = ""
    hits, query, is_whole = None, {}, True
    if answer is not None:
        error = _git_error(sent, answer) if protocol == "Git" else _error(endpoint, answer)
        error = error or faults.spoiling()
        if protocol == "GraphQL" and answer.status_code == 200:
            named = _OPERATION.search(sent.get_data()[: 2**16])
            operation = _brief(token, named[1].decode()) if named else ""
        elif "GET /search/" in endpoint and (total := _TOTAL.search(answer.get_data())):
            hits = int(total[1])
    if environ.get("QUERY_STRING"):
        is_whole = len(sent.args.get("q", "").encode()) <= _MAX_SEARCH_BYTES
        query = {
            _brief(token, name): (without if is_whole and name == "q" else _brief)(token, value)
            for name, value in islice(sent.args.items(), _MAX_PARAMETERS)
        }
    return LoggedRequest(
        user_id=user_id,
        at=clock.seconds(),
        milliseconds=(ended - environ.get(_STARTED, ended)) * 1000,
        protocol=protocol,
        method=sent.method[:_MAX_TEXT],
        path=_brief(token, sent.path),
        query=query,
        is_whole=is_whole,
        operation=operation,
        status=None if answer is None else answer.status_code,
        error=error and _brief(token, error),
        fault=(struck := faults.struck()) and _brief(token, struck),
        hits=hits,
    )


def _error(endpoint: str, response: Response) -> str:
    if response.status_code < 400 and endpoint != "graphql":
        return ""
    if endpoint.startswith("web."):
        return "No such page. The API is under /api/v3"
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


def _brief(token: str, text: str) -> str:
    """Without the caller's token, and only both ends if it is long."""
    text, half = without(token, text), _MAX_TEXT // 2
    return text if len(text) <= _MAX_TEXT else f"{text[:half]} … {text[-half:]}"
