"""Raw HTTP as one actor. It returns whatever came back, and records it."""

import json as jsonlib
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import count
from typing import Any, TypedDict, Unpack
from urllib.parse import quote, urlencode

import httpx
import msgspec

from conformance.client.actions import Request
from conformance.client.connection import Connection
from conformance.client.doc import Doc
from conformance.client.redaction import keep_secret, keep_secrets_in, one_line
from conformance.client.reply import Reply
from conformance.client.transcript import Exchange, Transcript
from conformance.client.transport import Response
from conformance.errors import Dropped, Violation

MAX_PAGES = 200
_MAX_REDIRECTS = 5
_PAGE_SIZE = 100
_SMALLEST_PAGE_CAP = 20  # Servers cap a page at sizes of their own; none is known to go lower.

Params = Mapping[str, str | int]


class Options(TypedDict, total=False):
    params: Params
    json: Any
    content: bytes  # Sent as it is, and called JSON unless `headers` say otherwise.
    headers: Mapping[str, str]
    follow: bool  # Follow redirects, as real clients do.


def segment(text: str) -> str:
    """`text` as one segment of a path."""
    return quote(text, safe="")


@dataclass(frozen=True)
class Http:
    """A `path` is relative to the API unless it is a whole URL."""

    connection: Connection
    transcript: Transcript
    actor: str = "anonymous"
    token: str | None = None
    on_success: Callable[["Http", str, str, Reply], None] | None = None

    def signed(self, actor: str, token: str) -> "Http":
        keep_secret(token)
        return replace(self, actor=actor, token=token)

    def get(self, path: str, **options: Unpack[Options]) -> Reply:
        return self.request("GET", path, **options)

    def post(self, path: str, **options: Unpack[Options]) -> Reply:
        return self.request("POST", path, **options)

    def put(self, path: str, **options: Unpack[Options]) -> Reply:
        return self.request("PUT", path, **options)

    def patch(self, path: str, **options: Unpack[Options]) -> Reply:
        return self.request("PATCH", path, **options)

    def delete(self, path: str, **options: Unpack[Options]) -> Reply:
        return self.request("DELETE", path, **options)

    def extension(self, method: str, path: str, **options: Unpack[Options]) -> Reply:
        """Call a route that GitHub lacks, under whichever prefix has it."""
        reply = self.request(method, path, **options)
        if reply.status not in (404, 405):
            return reply
        other = self.request(method, self.connection.target.ext_url + path, **options)
        return reply if other.status in (404, 405) else other

    def get_all(self, path: str, params: Params | None = None) -> list[Doc]:
        """Every item of a list, relying on neither Link nor the server's paging at all."""
        items: list[Doc] = []
        for number in range(1, MAX_PAGES + 1):
            paging = {"per_page": _PAGE_SIZE, "page": number}
            page = self.get(path, params={**(params or {}), **paging}).docs()
            if page and page == items[-len(page) :]:
                return items
            items += page
            if len(page) < _SMALLEST_PAGE_CAP:
                return items
        raise Violation("a list that ends", f"more than {MAX_PAGES} pages")

    def request(self, method: str, path: str, **options: Unpack[Options]) -> Reply:
        target = self.connection.target
        url = target.api_url + path if path.startswith("/") else target.own(path)
        if params := options.get("params"):
            url += ("&" if "?" in url else "?") + urlencode(params, doseq=True, quote_via=quote)
        body = _encode(options["json"]) if "json" in options else options.get("content")
        for hops in count():
            reply = self._exchange(method, url, body, options.get("headers", {}))
            moved = reply.status in (301, 302, 307, 308) and "location" in reply.headers
            if not (moved and options.get("follow") and hops < _MAX_REDIRECTS):
                break
            url = target.own(str(_usable(url).join(_usable(reply.headers["location"]))))
        if reply.ok and self.on_success:
            self.on_success(self, method, path, reply)
        return reply

    def _exchange(
        self, method: str, url: str, body: bytes | None, extra: Mapping[str, str]
    ) -> Reply:
        address, headers = _usable(url), {}
        if self.token is not None:
            headers["authorization"] = f"token {self.token}"
        if body is not None:
            headers["content-type"] = "application/json"
        headers |= {name.lower(): value for name, value in extra.items()}
        asked = Exchange(
            self.actor,
            method,
            url.removeprefix(self.connection.target.api_url) or "/",
            sent=(body or b"").decode(errors="backslashreplace"),
            headers={name: _without_credentials(name, value) for name, value in extra.items()},
            signed=self.token is not None,
        )
        action = partial(
            Request,
            began=time.time(),
            actor=self.actor,
            method=method,
            url=str(address),
            headers=headers,
            body=body,
        )
        try:
            response = self.connection.send(method, address, headers, body)
        except Exception as error:
            index = self.transcript.record(asked, dropped=isinstance(error, Dropped))
            self.transcript.actions.append(action(exchange=index, ended=time.time()))
            if isinstance(error, Dropped):
                error.exchange = index
            raise
        content = response.content
        keep_secrets_in(content, url)
        answered = msgspec.structs.replace(
            asked,
            status=response.status_code,
            received=content.decode(errors="replace"),
            reply_headers=dict(response.headers.items()),
        )
        index = self.transcript.record(answered)
        self.transcript.actions.append(
            action(
                exchange=index,
                ended=time.time(),
                status=response.status_code,
                reply_headers=answered.reply_headers,
                reply=content,
            )
        )
        return Reply(response.status_code, response.headers, content, _links(response), index)


@lru_cache(maxsize=256)  # A look asks for the same few again and again.
def _usable(url: str) -> httpx.URL:
    try:
        return httpx.URL(url)
    except httpx.InvalidURL:
        raise Violation("a usable URL", one_line(url)) from None


def _links(response: Response) -> dict[str, str]:
    if "link" not in response.headers:
        return {}
    links = httpx.Response(200, headers=response.headers).links
    return {str(relation): link["url"] for relation, link in links.items()}


def _encode(value: object) -> bytes:
    """Raw UTF-8, as real clients send it. A lone surrogate becomes its JSON escape."""
    return jsonlib.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")


def _without_credentials(name: str, value: str) -> str:
    if name.lower() != "authorization":
        return value
    scheme, space, _ = value.partition(" ")
    return f"{scheme} <token>" if space else "<token>"
