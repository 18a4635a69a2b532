"""An actor's line to a server of the test's own."""

import socketserver
import threading
from contextlib import closing, contextmanager, suppress

import msgspec

from conformance.client.connection import Connection
from conformance.client.http import Http
from conformance.client.target import Patience, Target
from conformance.client.transcript import Transcript
from tests.scripted import scripted

TOKEN = "0123456789abcdef-secret"


@contextmanager
def line_to(url, **patience):
    target = msgspec.structs.replace(Target.at(url), patience=Patience(**patience))
    with closing(Connection(target)) as connection:
        yield Http(connection, Transcript()).signed("alice", TOKEN)


@contextmanager
def talking_to(answer, **patience):
    with scripted(answer) as server, line_to(server.url, **patience) as http:
        yield http, server


@contextmanager
def babbling(pieces):
    """Sends the bytes of `pieces()` until the client hangs up. Its API's root answers well."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            is_root = self.request.recv(65_536).startswith(b"GET /api/v3/ ")
            with suppress(OSError):
                for piece in [b"HTTP/1.0 204 Fine\r\n\r\n"] if is_root else pieces():
                    self.request.sendall(piece)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
