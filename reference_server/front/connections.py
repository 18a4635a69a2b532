"""Letting a target hold unescaped UTF-8, as curl and gh send it when it is typed so."""

import asyncio
import re
from string import punctuation
from urllib.parse import quote

_TARGET = re.compile(rb"\A[A-Z]+ \S++(?= HTTP/1\.[01]\r\n)")


class Connection(asyncio.Protocol):
    """Stands before aiohttp's protocol, whose parser takes only ASCII there."""

    def __init__(self, http: asyncio.Protocol) -> None:
        self._http = http
        self.is_between_requests = True

    def data_received(self, data: bytes) -> None:
        if self.is_between_requests and not data.isascii():
            data = _TARGET.sub(lambda it: quote(it[0], f"{punctuation} ").encode(), data)
        self.is_between_requests = False
        self._http.data_received(data)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._http.connection_made(transport)

    def connection_lost(self, error: Exception | None) -> None:
        self._http.connection_lost(error)

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()
