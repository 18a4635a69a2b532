"""A loopback HTTP server that answers as a test tells it to, and remembers what it was asked."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx


@dataclass
class Asked:
    method: str
    path: str
    headers: Message
    body: bytes


@dataclass
class Answer:
    status: int = 200
    body: object = None  # Bytes as they are, anything else as JSON.
    headers: dict = field(default_factory=dict)


HANG_UP = object()  # What `interfere` returns to drop the connection.


@contextmanager
def scripted(answer):
    """`answer(asked)` returns an Answer, or None to drop the connection."""

    class Handler(BaseHTTPRequestHandler):
        def reply(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.asked.append(asked := Asked(self.command, self.path, self.headers, body))
            if (given := answer(asked)) is None:
                return
            content = (
                given.body if isinstance(given.body, bytes) else json.dumps(given.body).encode()
            )
            self.send_response(given.status)
            for name, value in {"Content-Type": "application/json", **given.headers}.items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = reply  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def relay(url, interfere=lambda asked: None):
    """Stands in front of `url`; `interfere(asked)` may answer in its place."""

    def forward(asked):
        if answer := interfere(asked):
            return None if answer is HANG_UP else answer
        reply = upstream.request(
            asked.method, url + asked.path, headers=asked.headers.items(), content=asked.body
        )
        ours = (
            "content-length",
            "content-type",
            "connection",
            "date",
            "server",
            "transfer-encoding",
        )
        headers = {name: value for name, value in reply.headers.items() if name not in ours}
        headers["Content-Type"] = reply.headers.get("content-type", "application/json")
        return Answer(reply.status_code, reply.content, headers)

    limits = httpx.Limits(keepalive_expiry=1)
    with httpx.Client(trust_env=False, timeout=60, limits=limits) as upstream:
        with scripted(forward) as server:
            yield server
