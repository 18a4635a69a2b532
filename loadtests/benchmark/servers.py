"""A server as a process on loopback: starting it, waiting for it, and ending it."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from conformance.errors import CannotJudge

HOST = "127.0.0.1"
_START_SECONDS = 120
_STOP_SECONDS = 20
_POLL_SECONDS = 0.01


@dataclass(frozen=True)
class Server:
    port: int
    prefix: str  # Of its REST routes.
    pid: int
    seconds_to_ready: float

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    @property
    def api_url(self) -> str:
        return self.url + self.prefix


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def bare_environment(home: Path) -> dict[str, str]:
    """No proxy, and none of the user's settings."""
    return {"PATH": os.environ["PATH"], "HOME": str(home)}


@contextmanager
def started(
    command: Sequence[str | Path],
    *,
    port: int,
    prefix: str,
    ready_path: str,
    log: Path,
    options: Mapping[str, Any],
) -> Iterator[Server]:
    """Run a command, with these options of `Popen`, from its first 200 until the block ends."""
    began = time.perf_counter()
    with (
        log.open("wb") as output,
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            **options,
        ) as process,
    ):
        try:
            while not _answers(port, ready_path):
                if process.poll() is not None or time.perf_counter() - began > _START_SECONDS:
                    last_words = log.read_text(errors="replace").strip()[-300:]
                    raise CannotJudge(f"{command[0]} did not start: {last_words or 'no output'}")
                time.sleep(_POLL_SECONDS)
            yield Server(port, prefix, process.pid, time.perf_counter() - began)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(_STOP_SECONDS)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def _answers(port: int, path: str) -> bool:
    connection = HTTPConnection(HOST, port, timeout=_START_SECONDS)
    try:
        connection.request("GET", path)
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()
