"""Writing replies: JSON, ETags, `Link` paging and rate-limit headers."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from urllib.parse import quote, urlencode

import msgspec
import xxhash
from flask import Response, request
from werkzeug.http import parse_etags
from werkzeug.urls import iri_to_uri

from reference_server.domain.times import clock
from reference_server.protocols.application import ApiResponse
from reference_server.protocols.caller import site
from reference_server.protocols.rest.requests import window
from reference_server.protocols.targets import API_PREFIX

Json = dict[str, Any]

RAW = "application/vnd.github.raw"
_JSON = "application/json; charset=utf-8"
_RATE_LIMIT = 5000
_GAP = b"\0"  # JSON never holds it.
_HOUR = 3600
_PLAIN_URL = re.compile(r"[\w:/.-]+", re.ASCII)
_MAX_LINK_BYTES = 60_000  # Python's HTTP clients drop a reply whose headers pass 64 KiB.


def rate_limit() -> dict[str, int]:
    """Nothing is metered, so the whole allowance always remains."""
    reset = (int(clock.seconds()) // _HOUR + 1) * _HOUR
    return {"limit": _RATE_LIMIT, "remaining": _RATE_LIMIT, "used": 0, "reset": reset}


def reply(data: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    """JSON. A successful read gets an ETag, and 304 if the caller already has that version."""
    content, environ = _encoded(data), request.environ
    headers = _common_headers(environ["PATH_INFO"]) | (headers or {})
    if status == 200 and environ["REQUEST_METHOD"] in ("GET", "HEAD"):
        digest = xxhash.xxh3_128(content)
        digest.update(headers.get("Link", "").encode())  # A new last page is a change too.
        tag = digest.hexdigest()
        headers |= {"ETag": f'"{tag}"', "Cache-Control": "private, no-cache"}
        known = environ.get("HTTP_IF_NONE_MATCH")
        if known and parse_etags(known).contains_weak(tag):
            content, status = b"", 304
    return ApiResponse(content, status, list(headers.items()), content_type=_JSON)


def _encoded(data: object) -> bytes:
    """A page is encoded item by item, since other threads wait for each step."""
    if isinstance(data, list):
        before, items, after = b"", data, b""
    elif isinstance(data, dict) and "items" in data:
        around = msgspec.json.encode(data | {"items": msgspec.Raw(_GAP)})
        (before, after), items = around.split(_GAP), data["items"]
    else:
        return msgspec.json.encode(data)
    page = BytesIO()  # Its value is handed over without a copy.
    page.write(before + b"[")
    for position, item in enumerate(items):
        page.writelines((b"," if position else b"", msgspec.json.encode(item)))
    page.write(b"]" + after)
    return page.getvalue()


def raw(content: bytes | Iterator[bytes], media_type: str) -> Response:
    return Response(content, headers=_common_headers(request.path), content_type=media_type)


def created(data: Json) -> Response:
    return reply(data, 201, {"Location": _escaped(data["url"])} if "url" in data else None)


def _escaped(url: str) -> str:
    return url if _PLAIN_URL.fullmatch(url) else iri_to_uri(url)


def no_content() -> Response:
    response = Response(status=204, headers=_common_headers(request.path))
    del response.headers["Content-Type"]
    return response


def links(total: int) -> dict[str, str]:
    """The `Link` header, if there is any other page. `page` comes last, as PyGithub needs."""
    offset, size = window()
    page, last = offset // size + 1, max(-(-total // size), 1)
    pages: dict[str, int] = {}
    if page < last:
        pages |= {"next": page + 1, "last": last}
    if page > 1:
        pages |= {"prev": min(page - 1, last), "first": 1}
    if not pages:
        return {}
    path, bases = quote(request.path, safe="/%"), site()
    is_api = path.startswith(API_PREFIX)
    url = bases.api + path.removeprefix(API_PREFIX) if is_api else bases.web + path
    kept = [(key, value) for key, value in request.args.items(multi=True) if key != "page"]
    base = f"{url}?{urlencode([*kept, ('page', '')])}"
    # A long prompt is repeated in every link, so send as many as fit, `next` first.
    fitting = list(pages.items())[: _MAX_LINK_BYTES // (len(base) + 32)]
    header = ", ".join(f'<{base}{number}>; rel="{rel}"' for rel, number in fitting)
    return {"Link": header} if header else {}


def _common_headers(path: str) -> dict[str, str]:
    is_search = path.startswith(f"{API_PREFIX}/search/")
    resource = "search" if is_search else "graphql" if path == "/api/graphql" else "core"
    return {
        "X-RateLimit-Limit": str(_RATE_LIMIT),
        "X-RateLimit-Remaining": str(_RATE_LIMIT),
        "X-RateLimit-Used": "0",
        "X-RateLimit-Reset": str(rate_limit()["reset"]),
        "X-RateLimit-Resource": resource,
        "X-GitHub-Media-Type": "github.v3; format=json",
        "X-Content-Type-Options": "nosniff",
    }
