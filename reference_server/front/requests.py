"""From aiohttp's request to a WSGI environment that holds its whole body."""

import asyncio
import io
import sys
import time
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO
from urllib.parse import unquote
from wsgiref.types import WSGIEnvironment

from aiohttp.web import BaseRequest

from reference_server.domain.git.objects import MAX_NEGOTIATION_BYTES, MAX_PUSH_BYTES

MAX_REQUEST_LINE = 2**20  # Whole prompts arrive in the query, at up to 12 bytes a character.
SILENCE_SECONDS = 75  # Longer than clients keep an idle connection, so that they close it first.
_LARGEST_BODY = MAX_PUSH_BYTES + MAX_NEGOTIATION_BYTES
_LARGEST_IN_MEMORY = 2**18


class DiskFull(Exception):
    """There is no room for a request's body."""


async def receive(request: BaseRequest) -> WSGIEnvironment:
    """A body that is too large for any route is left unread, for its route to refuse by length."""
    environ, length = _environ(request), request.content_length or 0
    body: IO[bytes] = io.BytesIO()
    if request.content.is_eof():
        length = len(content := request.content.read_nowait())
        body = io.BytesIO(content)
    elif length <= _LARGEST_BODY:
        try:
            body, length = await _spool(request)
        except (ConnectionError, TimeoutError):
            raise
        except OSError as error:
            raise DiskFull(f"The server's disk is full or failing: {error.strerror}") from error
    return environ | {"wsgi.input": body, "CONTENT_LENGTH": str(length)}


def _environ(request: BaseRequest) -> WSGIEnvironment:
    path, _, query = request.raw_path.partition("?")
    address = request.get_extra_info("sockname", ("", 0))
    environ: WSGIEnvironment = {
        "clawmem.arrived": time.monotonic_ns(),  # It may wait long for its body, or its turn.
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": "http",
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
        "SERVER_NAME": address[0],
        "SERVER_PORT": str(address[1]),
        "SERVER_PROTOCOL": f"HTTP/1.{request.version.minor}",
        "REMOTE_ADDR": request.remote,
        "REQUEST_METHOD": request.method,
        "REQUEST_URI": request.raw_path,
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote(path, "latin-1"),
        "QUERY_STRING": query,
    }
    for name, value in request.raw_headers:
        key = name.decode("latin-1").upper().replace("-", "_")
        if key not in ("CONTENT_LENGTH", "TRANSFER_ENCODING"):
            key, text = key if key == "CONTENT_TYPE" else f"HTTP_{key}", value.decode("latin-1")
            environ[key] = f"{environ[key]},{text}" if key in environ else text
    return environ


async def _spool(request: BaseRequest) -> tuple[IO[bytes], int]:
    if request.headers.get("Expect", "").lower() == "100-continue":
        await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    body, length = SpooledTemporaryFile(_LARGEST_IN_MEMORY), 0  # noqa: SIM115
    try:
        while length <= _LARGEST_BODY:
            async with asyncio.timeout(SILENCE_SECONDS):
                if not (chunk := await request.content.readany()):
                    break
            length += body.write(chunk)
        body.seek(0)
    except BaseException:
        with suppress(OSError):  # A full disk fails the last flush too.
            body.close()
        raise
    return body, length
