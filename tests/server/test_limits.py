"""A request beyond a stated limit is refused before it can fill a real server's memory."""

import gzip
import hashlib
import re
import socket
import sys
import zlib
from pathlib import Path

import httpx
import pytest
from dulwich.object_format import SHA1
from dulwich.pack import pack_object_header

from reference_server.domain.git.objects import (
    MAX_INFLATED_BYTES,
    MAX_OBJECT_BYTES,
    MAX_PUSH_BYTES,
    NULL_SHA,
)
from reference_server.front.requests import MAX_REQUEST_LINE
from reference_server.protocols.rest.requests import MAX_BODY_BYTES, MAX_BODY_VALUES
from reference_server.storage.git import packs, pktline
from tests.server.agents import Agent
from tests.server.processes import running

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

MIB = 2**20
MOST_MEMORY = 320 * MIB
PUSH = pktline.lines(f"{NULL_SHA} {'1' * 40} refs/heads/main\0report-status") + pktline.FLUSH


@pytest.fixture(scope="module")
def server():
    with running("--temporary") as server:
        yield server


@pytest.fixture
def agent(server):
    workers = server.workers()
    agent = Agent(server.client)
    yield agent
    assert agent.get(f"{agent.path}/issues") == []
    for worker in workers:
        peak = re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{worker.pid}/status").read_text())
        assert int(peak[1]) * 1024 < MOST_MEMORY


def push(agent, content, **headers):
    url = str(agent.client.base_url.join(f"/{agent.repo}.git/git-receive-pack"))
    return agent.request("POST", url, content=content, headers=headers)


def first_reply(server, opening):
    """The answer to a request that is never finished."""
    with socket.create_connection(("127.0.0.1", httpx.URL(server.url).port), 30) as connection:
        connection.sendall(opening.encode())
        return connection.recv(100)


@pytest.mark.parametrize(
    ("unit", "status"), [(b"{},", 413), (b'"",', 413), (b"[", 413), (b'\\"', 400)]
)
def test_a_body_of_countless_values(agent, unit, status):
    content = b"[" + unit * (MAX_BODY_BYTES // 3 - 1)
    assert agent.request("POST", f"{agent.path}/issues", content=content).status_code == status


@pytest.mark.parametrize("shift", range(5))
def test_values_are_counted_after_any_escapes(alice, shift):
    text = "x" * shift + '\\"[' * 40_000
    sent = {"title": "t", "body": text, "more": [0] * MAX_BODY_VALUES}
    assert alice.request("POST", f"{alice.path}/issues", json=sent).status_code == 413
    assert alice.post(f"{alice.path}/issues", **sent | {"more": [0] * (MAX_BODY_VALUES - 9)})


def test_text_that_looks_like_values_is_not_counted(alice):
    text = '",[{\\' * MAX_BODY_VALUES
    assert alice.remember(body=text)["body"] == text


@pytest.mark.usefixtures("agent")
def test_an_endless_query(server):
    assert first_reply(server, f"GET /?q={'a' * MAX_REQUEST_LINE}").split()[1] == b"400"


@pytest.mark.parametrize("path", ["/api/v3/repos/{}/issues", "/{}.git/git-receive-pack"])
def test_a_declared_size_is_refused_before_the_body_comes(server, agent, path):
    opening = (
        f"POST {path.format(agent.repo)} HTTP/1.1\r\nHost: here\r\n"
        f"Authorization: token {agent.token}\r\nContent-Length: {2 * MAX_PUSH_BYTES}\r\n\r\n"
    )
    assert first_reply(server, opening).startswith(b"HTTP/1.1 413")


def test_a_push_that_gunzips_to_far_too_much(agent):
    content = gzip.compress(PUSH) + gzip.compress(bytes(MIB)) * (4 * MAX_PUSH_BYTES // MIB)
    assert push(agent, content, **{"Content-Encoding": "gzip"}).status_code == 413


def test_a_pack_that_inflates_to_far_too_much(agent):
    blob = bytes(pack_object_header(3, None, MAX_OBJECT_BYTES, SHA1))
    blob += zlib.compress(bytes(MAX_OBJECT_BYTES))
    count = 4 * MAX_INFLATED_BYTES // MAX_OBJECT_BYTES
    pack = packs.PACK_SIGNATURE + count.to_bytes(4) + blob * count
    assert "may inflate to at most" in push(agent, PUSH + pack + hashlib.sha1(pack).digest()).text
