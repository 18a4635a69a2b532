"""Runs wrk against one server, and counts only if every reply was right."""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from conformance.errors import CannotJudge
from loadtests.benchmark.backends import Backend, Call, require
from loadtests.benchmark.servers import HOST

CONNECTIONS = 16
_DRAIN_SECONDS = 120


class Expected(NamedTuple):
    """A reply must match the Lua pattern so many times, and capture the same text each time."""

    pattern: str
    matches: int = 1


class Burst(NamedTuple):
    replies: int
    seconds: float


def burst(backend: Backend, calls: Sequence[Call], expected: Expected, seconds: float) -> Burst:
    script, limit = Path(__file__).with_suffix(".lua"), f"{seconds + _DRAIN_SECONDS:.0f}s"
    options = ["-t1", f"-c{CONNECTIONS}", f"-d{limit}", f"--timeout={limit}", f"-s{script}"]
    with NamedTemporaryFile() as file:
        file.write(b"\0".join(as_sent(backend, call) for call in calls))
        file.flush()
        arguments = map(str, (file.name, CONNECTIONS, seconds, *expected))
        command = ["wrk", *options, backend.server.url, "--", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    counted = re.search(r"^counted (\d+) (\d+) ([\d.]+)$", done.stdout, re.MULTILINE)
    if not counted:
        said = (done.stdout + done.stderr).partition("connections\n")[2] or done.stderr
        raise CannotJudge(f"{backend.name}: {' '.join(said.split())}")
    sent, replies = int(counted[1]), int(counted[2])
    require(sent == replies, f"{backend.name} answered {replies} of {sent} requests")
    return Burst(replies, float(counted[3]))


def as_sent(backend: Backend, call: Call, prefix: str | None = None) -> bytes:
    server, content = backend.server, call.content
    headers = {"Host": f"{HOST}:{server.port}", **backend.headers(), "Content-Length": len(content)}
    lines = [f"{call.method} {server.prefix if prefix is None else prefix}{call.path} HTTP/1.1"]
    lines += [f"{name}: {value}" for name, value in headers.items()]
    return "\r\n".join([*lines, "", ""]).encode() + content
