"""The server as a process: starting, stopping, and what only real HTTP shows."""

import json
import os
import signal
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import quote

import httpx
import psutil
import pytest

from reference_server.domain.errors import CannotStart
from reference_server.storage.store import DATABASE_FILE, Store
from tests.server.agents import Agent, Caller
from tests.server.processes import SERVE, running

ONE_PROCESS = """
import pathlib, sys
from reference_server import app, serving
folder = pathlib.Path(sys.argv[1])
serving.serve(lambda: app.create_app(folder), workers=1, exit_with_stdin=True)
"""


def refusal(*options):
    done = subprocess.run([*SERVE, *map(str, options)], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (2, "")
    [line] = done.stderr.splitlines()
    return line


def check_hard_targets(server):
    """An escaped slash, a long prompt, and the absolute target of a client that sees a proxy."""
    agent = Agent(server.client)
    [label] = agent.remember("咖啡", labels=["a/b%2F"])["labels"]
    assert agent.get(label["url"]) == label

    # httpx refuses so long a URL.
    query = quote(f"{'漢' * 40_000} 咖啡 repo:{agent.repo}")
    with closing(HTTPConnection(server.url.removeprefix("http://"))) as connection:
        headers = {"Authorization": f"token {agent.token}"}
        connection.request("GET", f"/api/v3/search/issues?q={query}", headers=headers)
        assert json.load(connection.getresponse())["total_count"] == 1

    with httpx.Client(proxy=server.url, trust_env=False) as proxied:
        repo = Caller(proxied, agent.token).get(f"http://api.github.localhost{agent.path}")
    assert repo["url"] == f"http://api.github.localhost{agent.path}"
    assert repo["clone_url"] == f"http://github.localhost/{agent.repo}.git"


def test_forked_workers_take_hard_targets(server):
    check_hard_targets(server)


def test_one_process_as_on_windows_takes_hard_targets(tmp_path):
    with running(tmp_path, command=(sys.executable, "-c", ONE_PROCESS)) as server:
        check_hard_targets(server)
    assert server.process.returncode == 0


def test_concurrent_writers_get_unique_gapless_numbers(server):
    agent = Agent(server.client)

    def write(_):
        with httpx.Client(base_url=server.url, trust_env=False, verify=False, timeout=60) as own:
            caller, url = Caller(own, agent.token), f"{agent.path}/issues"
            return [caller.post(url, title="t", labels=["same"])["number"] for _ in range(10)]

    with ThreadPoolExecutor(16) as pool:
        numbers = [number for batch in pool.map(write, range(16)) for number in batch]
    assert sorted(numbers) == list(range(1, 161))


def test_data_and_tokens_survive_a_restart(tmp_path):
    with running("--data", tmp_path) as server:
        agent = Agent(server.client)
        agent.remember("Lasting")
    assert not any(
        agent.token.encode() in file.read_bytes() for file in tmp_path.glob("*.sqlite3*")
    )
    with running("--data", tmp_path) as server:
        found = Caller(server.client, agent.token).get("/search/issues", q="lasting")
    assert [item["title"] for item in found["items"]] == ["Lasting"]


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, "stdin"])
def test_stopping_leaves_no_process_and_no_temporary_data(tmp_path, stop):
    with running("--temporary", env=os.environ | {"TMPDIR": str(tmp_path)}) as server:
        assert server.client.get("/readyz").status_code == 200
        assert list(tmp_path.glob(f"*/{DATABASE_FILE}"))
        if stop == "stdin":
            server.process.stdin.close()
        else:
            server.process.send_signal(stop)
        assert (
            "ready at" not in server.process.stdout.read()
        )  # It ends only when every worker has gone.
        assert server.process.wait() == 0
    assert list(tmp_path.iterdir()) == []


def test_sigterm_lets_a_request_finish(tmp_path):
    with running("--data", tmp_path) as server:
        agent, content = Agent(server.client), b'{"title": "Last words"}'
        server.client.close()
        with socket.create_connection(("127.0.0.1", httpx.URL(server.url).port)) as slow:
            slow.sendall(
                f"POST /api/v3{agent.path}/issues HTTP/1.1\r\nHost: here\r\n"
                f"Authorization: token {agent.token}\r\nExpect: 100-continue\r\n"
                f"Content-Length: {len(content)}\r\n\r\n".encode()
            )
            assert b"100 Continue" in slow.recv(100)
            workers = server.workers()
            server.process.terminate()
            while all(worker.is_running() for worker in workers):  # The idle one leaves first.
                psutil.wait_procs(workers, timeout=0.05)
            slow.sendall(content)
            assert slow.recv(100).startswith(b"HTTP/1.1 201")
        assert server.process.wait() == 0
        assert not any(worker.is_running() for worker in workers)


def test_killing_the_master_alone_frees_the_port(tmp_path):
    with running("--data", tmp_path) as server:
        agent = Agent(server.client)  # Its connection stays open, as a client's would.
        server.process.kill()
        server.process.stdout.read()  # It ends only when every worker has gone.
        with running("--data", tmp_path, "--port", httpx.URL(server.url).port):
            assert agent.get("/user")["login"] == agent.login


def test_a_worker_that_dies_is_replaced(tmp_path):
    with running("--data", tmp_path) as server:
        for worker in server.workers():
            worker.kill()
        assert server.client.get("/readyz").status_code == 200


def test_the_port_of_another_of_our_servers_is_refused(server):
    assert "in use" in refusal("--temporary", "--port", httpx.URL(server.url).port)


def test_a_busy_port_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in refusal("--temporary", "--port", taken.getsockname()[1])


def test_an_unusable_folder_is_refused(tmp_path):
    (tmp_path / "file").touch()
    assert "cannot use the data folder" in refusal(
        "--port", 0, "--data", tmp_path / "file" / "data"
    )


def test_newer_data_is_refused_untouched(tmp_path):
    Store(tmp_path)
    database = tmp_path / DATABASE_FILE
    with closing(sqlite3.connect(database)) as db, db:
        db.execute(
            "INSERT INTO _sqlite_migrations (migration_set, name) VALUES (?, ?)",
            ("reference_server", "m999_future"),
        )
    before = database.read_bytes()
    assert "newer release" in refusal("--port", 0, "--data", tmp_path)
    assert database.read_bytes() == before


def test_an_old_sqlite_is_refused_before_the_data_is_touched(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(CannotStart, match=r"SQLite 3\.35 is needed"):
        Store(tmp_path / "data")
    assert list(tmp_path.iterdir()) == []
