"""What only real connections show: nobody waits for a slow client, and replies stay whole."""

import json
import socket
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPResponse, IncompleteRead, RemoteDisconnected

import httpx
import pytest

from reference_server.front.turns import THREADS
from tests.server.agents import Agent
from tests.server.processes import running

TOY = """
import multiprocessing, sys, threading, time
from reference_server.serving import serve

released, alone = threading.Event(), multiprocessing.Lock()

def app(environ, start):
    start("200 OK", [("Content-Length", "4")])
    match environ["PATH_INFO"]:
        case "/wait":
            released.wait()
        case "/overlap":
            if not alone.acquire(False):
                raise ConnectionResetError
            time.sleep(0.02)
            alone.release()
        case "/release":
            released.set()
        case "/drop":
            raise ConnectionResetError
        case "/cut":
            yield b"do"
            raise ConnectionResetError
    yield b"done"

serve(lambda: app, workers=int(sys.argv[1]), exit_with_stdin=True)
"""


@pytest.fixture(scope="module")
def toy():
    with running(command=(sys.executable, "-c", TOY, "1")) as server:
        yield server


def opened(server, opening):
    connection = socket.create_connection(("127.0.0.1", httpx.URL(server.url).port), 60)
    connection.sendall(opening.encode())
    return connection


def content_of(connection):
    with closing(HTTPResponse(connection)) as reply:
        reply.begin()
        return reply.read()


@pytest.mark.parametrize(
    "opening",
    [
        "GET /rea",
        "GET / HTTP/1.1\r\nHost: here\r\nAccept: ",
        "GET / HTTP/1.1\r\nHost: here\r\nConnection: close\r\n\r\n",
        "POST / HTTP/1.1\r\nHost: here\r\nContent-Length: 9\r\n\r\n{",
        "POST / HTTP/1.1\r\nHost: here\r\nTransfer-Encoding: chunked\r\n\r\n9\r\n{",
    ],
)
def test_idle_clients_take_no_thread(toy, opening):
    with ExitStack() as stack:
        for _ in range(2 * THREADS):
            stack.enter_context(opened(toy, opening))
        assert toy.client.get("/").text == "done"


def test_one_caller_cannot_take_every_thread(toy):
    opening = "GET /wait HTTP/1.1\r\nHost: here\r\nAuthorization: token greedy\r\n\r\n"
    with ExitStack() as stack:
        waiting = [stack.enter_context(opened(toy, opening)) for _ in range(THREADS + 1)]
        assert toy.client.get("/release").text == "done"
        assert {content_of(connection) for connection in waiting} == {b"done"}


def test_one_callers_large_requests_go_one_at_a_time(toy):
    opening = f"GET /overlap?{'q' * 20_000} HTTP/1.1\r\nHost: here\r\n\r\n"
    with ExitStack() as stack:
        waiting = [stack.enter_context(opened(toy, opening)) for _ in range(5)]
        assert {content_of(connection) for connection in waiting} == {b"done"}


@pytest.mark.skipif(sys.platform == "win32", reason="there is one worker")
def test_one_callers_huge_requests_go_one_at_a_time_in_all_workers():
    opening = f"GET /overlap?{'q' * 300_000} HTTP/1.1\r\nHost: here\r\n\r\n"
    with running(command=(sys.executable, "-c", TOY, "2")) as server, ExitStack() as stack:
        waiting = [stack.enter_context(opened(server, opening)) for _ in range(16)]
        assert {content_of(connection) for connection in waiting} == {b"done"}


@pytest.mark.parametrize(
    ("path", "error"), [("/drop", RemoteDisconnected), ("/cut", IncompleteRead)]
)
def test_the_application_can_hang_up(toy, path, error):
    with opened(toy, f"GET {path} HTTP/1.1\r\nHost: here\r\n\r\n") as connection:
        with pytest.raises(error):
            content_of(connection)


def test_a_target_may_hold_unescaped_text_as_curl_sends_it(server):
    agent = Agent(server.client)
    agent.remember("咖啡")
    request = (
        f"GET /api/v3/search/issues?q=咖啡+repo:{agent.repo} HTTP/1.1\r\n"
        f"Host: here\r\nAuthorization: token {agent.token}\r\n\r\n"
    )
    with opened(server, request) as connection:
        assert json.loads(content_of(connection))["total_count"] == 1
        connection.sendall(request.encode())
        assert json.loads(content_of(connection))["total_count"] == 1


@pytest.mark.parametrize("size", [1_000, 2_000_000])
def test_a_refused_body_does_not_cost_the_connection(server, size):
    with closing(HTTPConnection(server.url.removeprefix("http://"))) as connection:
        for _ in range(2):
            connection.request("POST", "/api/v3/user/repos", json.dumps({"name": "x" * size}))
            with connection.getresponse() as refusal:
                assert (refusal.status, refusal.will_close) == (401, False)
                refusal.read()


def test_a_large_chunked_body_and_its_reply_arrive_whole(server):
    agent, text = Agent(server.client), "é0123456789 " * 100_000
    content = json.dumps({"title": "t", "body": text}).encode()
    chunks = (content[start : start + 7_001] for start in range(0, len(content), 7_001))
    assert agent.request("POST", f"{agent.path}/issues", content=chunks).json()["body"] == text
    head = agent.request("HEAD", f"{agent.path}/issues/1")
    assert int(head.headers["Content-Length"]) > len(text)
