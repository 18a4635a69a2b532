"""Starts the `load` command and plain locust, and reads what they leave."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

import loadtests
from tests.commands import clawmem

LOCUST = [sys.executable, "-m", "locust", "-f", str(Path(loadtests.__path__[0], "locustfile.py"))]
BRIEFLY = ("--duration", 1, "--size", 3, "--pause", 0.3)
# No request of a test may leave through a proxy.
DIRECT = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}


def load(folder, *arguments):
    return clawmem(folder, "load", *BRIEFLY, *arguments, env=DIRECT, timeout=180)


def report_in(folder):
    return json.loads((folder / "clawmem-load-report" / "report.json").read_text("utf-8"))


def written(folder, text):
    (file := folder / "budgets.toml").write_text(text)
    return file


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def disguised(url):
    """The same socket of ours, by a spelling that the guard does not know for loopback."""
    return url.replace("127.0.0.1", "127.1")


@contextmanager
def started(folder, *command):
    with (
        (folder / "log").open("ab") as log,
        subprocess.Popen(
            list(map(str, command)),
            cwd=folder,
            env=DIRECT,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        ) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def registered(url, count):
    """The tokens of new accounts."""
    body = {"prefix_login": "guest", "default_repo_name": "own"}
    replies = (httpx.post(f"{url}/api/v3/agents", json=body, trust_env=False) for _ in range(count))
    return [reply.json()["token"] for reply in replies]


def repos_of(url, token):
    headers = {"Authorization": f"token {token}"}
    return httpx.get(f"{url}/api/v3/user/repos", headers=headers, trust_env=False).json()


def impatient(folder):
    """Options for a backend whose search never catches up."""
    (folder / "settings.toml").write_text("[patience]\nlag = 0.2")
    return "--config", folder / "settings.toml"


@contextmanager
def web_ui(folder, *options):
    """Gives the URL of locust's page, and its process."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"

    def answers():
        with suppress(httpx.TransportError):
            return httpx.get(url, trust_env=False).is_success

    with started(folder, *LOCUST, "--web-port", port, *options) as locust:
        until(answers)
        yield url, locust
