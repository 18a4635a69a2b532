"""From the WSGI application's reply to aiohttp's."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any
from wsgiref.types import WSGIApplication, WSGIEnvironment

from aiohttp.web import BaseRequest, Response, StreamResponse

from reference_server.front.requests import SILENCE_SECONDS

_PIECE_BYTES = 2**18


class Reply:
    """Make it, `advance` it and `close` it in a thread, since each runs the application's code."""

    def __init__(self, app: WSGIApplication, environ: WSGIEnvironment) -> None:
        self._status, self._headers = 500, list[tuple[str, str]]()
        self._content = app(environ, self._start)
        self._chunks = filter(None, self._content)
        self._chunk, self.is_closed = b"", False
        self.advance()
        if ("Content-Length", str(len(self._chunk))) in self._headers:
            self.close()

    @property
    def is_event_stream(self) -> bool:
        return any(value.startswith("text/event-stream") for _, value in self._headers)

    @property
    def is_small(self) -> bool:
        """Whole, and sure to fit the connection's buffer."""
        return self.is_closed and len(self._chunk) <= _PIECE_BYTES

    def advance(self) -> None:
        self._chunk = b""
        try:
            self._chunk = next(self._chunks, b"")
        finally:
            if not self._chunk:
                self.close()

    def close(self) -> None:
        if not self.is_closed:
            self.is_closed = True
            if close := getattr(self._content, "close", None):
                close()

    def whole(self) -> Response:
        return Response(body=self._chunk, status=self._status, headers=self._headers)

    async def stream(
        self, request: BaseRequest, in_thread: Callable[[Callable[[], None]], Awaitable[None]]
    ) -> StreamResponse:
        """Send it as fast as the client reads. No thread waits for the client meanwhile."""
        response = StreamResponse(status=self._status, headers=self._headers)
        try:
            await response.prepare(request)
            while True:
                chunk = memoryview(self._chunk)
                for start in range(0, len(chunk), _PIECE_BYTES):
                    async with asyncio.timeout(SILENCE_SECONDS):
                        await response.write(chunk[start : start + _PIECE_BYTES])
                if self.is_closed:
                    return response
                await in_thread(self.advance)
        finally:
            if not self.is_closed:
                await in_thread(self.close)

    def _start(self, status: str, headers: list[tuple[str, str]], _error: Any = None) -> Any:
        self._status, self._headers = int(status[:3]), headers
