"""One process's server: its event loop, and the way of a request through it."""

import asyncio
import logging
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from wsgiref.types import WSGIApplication, WSGIEnvironment

from aiohttp import web
from aiohttp.http import HttpProcessingError

from reference_server.front.connections import Connection
from reference_server.front.replies import Reply
from reference_server.front.requests import MAX_REQUEST_LINE, SILENCE_SECONDS, DiskFull, receive
from reference_server.front.turns import Turns

BACKLOG = 2048
DRAIN_SECONDS = 5
# A write gives up the interpreter's lock at each of some thirty calls, and beside a busy thread
# waits this long to have it back. Python's default is 5 ms.
_SWITCH_SECONDS = 0.0002

_log = logging.getLogger(__name__)
# A malformed request is explained to its sender, and is no fault of the server's.
_log.addFilter(lambda it: not (it.exc_info and isinstance(it.exc_info[1], HttpProcessingError)))


def run(
    app: WSGIApplication, at_once: int, listener: socket.socket, on_ready: Callable[[], object]
) -> None:
    """Serve until SIGTERM, and then for as long as the requests under way need, within reason."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    asyncio.run(_Worker(app, at_once).serve(listener, on_ready))


class _Worker:
    def __init__(self, app: WSGIApplication, at_once: int) -> None:
        self._app = app
        self._turns = Turns(at_once)
        self._under_way = 0

    async def serve(self, listener: socket.socket, on_ready: Callable[[], object]) -> None:
        loop, stopping = asyncio.get_running_loop(), asyncio.Event()

        def stop(*_: object) -> None:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            loop.call_soon_threadsafe(stopping.set)

        signal.signal(signal.SIGTERM, stop)
        http = web.Server(
            self._handle,
            logger=_log,
            access_log=None,
            auto_decompress=False,
            keepalive_timeout=SILENCE_SECONDS,
            max_line_size=MAX_REQUEST_LINE,
            read_bufsize=2**16,
        )
        server = await loop.create_server(
            lambda: Connection(http()), sock=listener, backlog=BACKLOG
        )
        on_ready()
        await stopping.wait()
        server.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(DRAIN_SECONDS):
                while self._under_way:
                    await asyncio.sleep(0.01)

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        self._under_way += 1
        try:
            environ = await receive(request)
            with environ["wsgi.input"]:
                return await self._answer(request, environ)
        except DiskFull as error:
            return web.json_response({"message": str(error), "status": "507"}, status=507)
        except (ConnectionError, TimeoutError) as error:
            # The client is gone or silent, or the application hangs up after what it has sent.
            if transport := request.transport:
                (transport.abort if isinstance(error, TimeoutError) else transport.close)()
            return web.Response()
        finally:
            self._under_way -= 1

    async def _answer(
        self, request: web.BaseRequest, environ: WSGIEnvironment
    ) -> web.StreamResponse:
        connection = request.transport and request.transport.get_protocol()
        if isinstance(connection, Connection):
            connection.is_between_requests = request.content.is_eof()
        turn = self._turns.of(environ)

        async def in_turn(work: Callable[[], None]) -> None:
            async with turn:
                await self._turns.beside_others(work)

        async with turn:
            reply = await self._turns.begin(environ, partial(Reply, self._app, environ))
            if reply.is_small:
                return reply.whole()
            if reply.is_closed:  # Keep the turn, or unread replies could fill the memory.
                return await reply.stream(request, self._turns.beside_others)
        # Event streams sleep in their threads, and have a limit of their own.
        in_thread = self._turns.beside_others if reply.is_event_stream else in_turn
        return await reply.stream(request, in_thread)
