"""Git's own `http-backend` on loopback, so that the client is tested without our server."""

import os
import subprocess
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from conformance.client.agent import Agent
from conformance.client.connection import Connection
from conformance.client.http import Http
from conformance.client.target import Patience, Target
from conformance.client.transcript import Transcript

TOKEN = "5ecre7" * 6


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers.get("Authorization")))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.server.scripted:
            self.answer(*self.server.scripted.pop(0))
        elif "Authorization" not in self.headers:
            self.answer(401, {"WWW-Authenticate": 'Basic realm="test"'})
        else:
            self.answer(*self.run_backend(body))

    do_POST = do_GET  # noqa: N815

    def run_backend(self, body):
        path, _, query = self.path.partition("?")
        environment = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "alice",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        done = subprocess.run(
            ["git", "http-backend"], env=environment, input=body, capture_output=True
        )
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return int(headers.pop("Status", "200")[:3]), headers, content

    def answer(self, status, headers, content=b""):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.root, server.seen, server.scripted = tmp_path, [], []
        subprocess.run(
            ["git", "init", "-q", "--bare", "-b", "main", tmp_path / "alice/notes.git"], check=True
        )
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def world(server):
    url = f"http://127.0.0.1:{server.server_port}"
    connection = Connection(Target(url, url, url, url, patience=Patience(rate_limit=2)))
    with ExitStack() as at_exit:
        at_exit.callback(connection.close)
        yield SimpleNamespace(at_exit=at_exit, anonymous=Http(connection, Transcript()))


@pytest.fixture
def alice(world):
    return Agent("alice", world.anonymous.signed("alice", TOKEN), lambda: "notes")
