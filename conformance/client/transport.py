"""Sockets to one target. Each exchange is bounded as a whole, in time and in decoded size."""

import ssl
import threading
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple
from urllib.request import getproxies, proxy_bypass

import httpcore
import httpx

from conformance.client.target import Target

MAX_REPLY_BYTES = 32 * 2**20
_MOST_CODINGS = 3
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
_USUAL_HEADERS = {
    "user-agent": "clawmem-conformance",
    "accept": "application/vnd.github+json",
    "accept-encoding": "gzip",
}

BROKEN = (httpcore.NetworkError, httpcore.ProtocolError, httpcore.ProxyError, zlib.error)


class TooLarge(Exception):
    """A reply is beyond MAX_REPLY_BYTES."""


class Response(NamedTuple):
    status_code: int
    headers: httpx.Headers
    content: bytes


class _Clock(threading.local):
    """When this thread's exchange must be over. A thread that only listens has no such time."""

    deadline: float | None = None

    def left(self) -> float | None:
        if self.deadline is None:
            return None
        if (seconds := self.deadline - time.monotonic()) <= 0:
            raise httpcore.ReadTimeout("timed out")
        return seconds


@dataclass
class _TimedStream(httpcore.NetworkStream):
    """httpcore bounds each read but not their sum, which a trickle would stretch for ever."""

    inner: httpcore.NetworkStream
    clock: _Clock

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self.inner.read(max_bytes, self.clock.left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        for start in range(0, len(buffer), 2**16):  # A server can read in a trickle too.
            self.inner.write(buffer[start : start + 2**16], self.clock.left())

    def close(self) -> None:
        self.inner.close()

    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.NetworkStream:
        secured = self.inner.start_tls(ssl_context, server_hostname, self.clock.left())
        return _TimedStream(secured, self.clock)

    def get_extra_info(self, info: str) -> Any:
        return self.inner.get_extra_info(info)


@dataclass
class _TimedNetwork(httpcore.NetworkBackend):
    clock: _Clock

    def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.NetworkStream:
        stream = httpcore.SyncBackend().connect_tcp(host, port, self.clock.left())
        return _TimedStream(stream, self.clock)


class Transport:
    """It keeps no cookies and follows no redirects, so each request is only what was asked."""

    def __init__(self, target: Target) -> None:
        self._seconds = target.patience.reply
        self._clock = _Clock()
        bases = (target.root_url, target.api_url, target.ext_url, target.graphql_url)
        secure = any(url.startswith("https:") for url in bases)
        self._pool = httpcore.ConnectionPool(
            ssl_context=_trusting(target.ca_file) if secure else None,
            proxy=_proxy_for(target),
            max_connections=None,
            # Shorter than servers keep an idle socket, so we never write to one as it closes.
            keepalive_expiry=1,
            network_backend=_TimedNetwork(self._clock),
        )

    def close(self) -> None:
        self._pool.close()

    def open(
        self, method: str, url: httpx.URL, headers: Mapping[str, str], body: bytes | None = None
    ) -> httpcore.Response:
        """A reply whose body is still to be read. The names of `headers` are in lower case."""
        self._clock.deadline = time.monotonic() + self._seconds
        fields = {"host": url.netloc.decode(), **_USUAL_HEADERS, **headers}
        if body is not None or method in ("POST", "PUT", "PATCH"):
            fields["content-length"] = str(len(body or b""))
        request = httpcore.Request(
            method,
            httpcore.URL(
                scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
            ),
            headers=[(name.title().encode(), value.encode()) for name, value in fields.items()],
            content=body,
        )
        return self._pool.handle_request(request)


def read(opened: httpcore.Response) -> Response:
    with closing(opened):
        headers = httpx.Headers(opened.headers)
        return Response(opened.status, headers, b"".join(decoded(opened, headers)))


def decoded(opened: httpcore.Response, headers: httpx.Headers) -> Iterator[bytes]:
    """The body as it arrives. No layer of its encoding may be larger than MAX_REPLY_BYTES."""
    chunks = _limited(opened.iter_stream())
    codings = headers.get_list("content-encoding", split_commas=True)
    for coding in codings[-_MOST_CODINGS:]:
        if coding.lower() in ("gzip", "x-gzip", "deflate"):
            chunks = _limited(_inflated(chunks))
    return chunks


def _inflated(chunks: Iterable[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
    for chunk in chunks:
        yield inflater.decompress(chunk, MAX_REPLY_BYTES + 1)


def _limited(chunks: Iterable[bytes]) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > MAX_REPLY_BYTES:
            raise TooLarge(f"it holds more than {MAX_REPLY_BYTES // 2**20} MiB")
        yield chunk


@cache
def _trusting(ca_file: str | None) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=ca_file) if ca_file else httpx.create_ssl_context()


def _proxy_for(target: Target) -> httpcore.Proxy | None:
    """A proxy from the environment cannot reach our loopback, and would see the tokens."""
    url = httpx.URL(target.api_url)
    if target.is_loopback or proxy_bypass(url.host):
        return None
    proxies = getproxies()
    if not (address := proxies.get(url.scheme) or proxies.get("all")):
        return None
    proxy = httpx.Proxy(address if "://" in address else f"http://{address}")
    return httpcore.Proxy(str(proxy.url), auth=proxy.raw_auth)
