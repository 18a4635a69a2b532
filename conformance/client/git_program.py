"""Runs the real `git` as one actor: cut off from the user's set-up, bounded, and recorded."""

import os
import re
import shlex
import shutil
import subprocess
import time
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self
from uuid import uuid4

import httpx
import psutil

from conformance.client.actions import FileWrite, GitCommand
from conformance.client.http import Http
from conformance.client.quotas import requested_pause
from conformance.client.redaction import keep_secret, one_line
from conformance.client.routes import UNROUTED, is_crash
from conformance.client.transcript import Exchange
from conformance.errors import Unjudged, Violation

_OLDEST_GIT = (2, 32)  # The first to take all of its configuration from the environment.
_INHERITED = ("PATH", "SYSTEMROOT", "SSL_CERT_FILE", "SSL_CERT_DIR")
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
_HELPER = '!f() { echo "username=$CLAWMEM_LOGIN"; echo "password=$CLAWMEM_SECRET"; }; f'
_SENT_REQUEST = re.compile(r"=> Send header: (GET|POST) (\S+) HTTP/")
_RECEIVED_HEADER = re.compile(r"<= Recv header: (?:HTTP/\S+ (\d{3})|([\w-]+): ([ -~]*))")


class _TimedOut(Unjudged):
    """A command did not end within the patience for one reply."""


@dataclass(frozen=True)
class Outcome:
    """How a command ended, and what a check can demand of that."""

    command: str
    exit_status: int
    output: bytes
    messages: str  # Standard error, where git shows what the server said.
    http_status: int | None = None  # Of the last reply that git received.
    exchange: int | None = None

    @property
    def ok(self) -> bool:
        return self.exit_status == 0

    @property
    def refused(self) -> bool:
        """A server that crashes has not refused."""
        return not self.ok and self.http_status is not None and self.http_status < 500

    @property
    def text(self) -> str:
        return self.output.decode(errors="replace")

    def expect_ok(self) -> Self:
        if not self.ok:
            raise self.violation(f"`{self.command}` to succeed")
        return self

    def expect_refusal(self) -> Self:
        if not self.refused:
            raise self.violation(f"`{self.command}` to be refused")
        return self

    def violation(self, expected: str) -> Violation:
        got = f"exit status {self.exit_status} {one_line(self.messages.strip())}".strip()
        return Violation(expected, got, exchange=self.exchange)


@dataclass(frozen=True)
class GitProgram:
    http: Http  # Whose token, target and transcript to use.
    login: str
    home: Path
    waits_for_challenge: bool = False  # Signs only after a 401, as a credential helper does.

    def local(self, folder: Path, *arguments: str, stdin: bytes = b"") -> Outcome:
        """Run a command that needs no server. It has no token, and is recorded if it fails."""
        outcome = self._run(folder, arguments, self._environment({}), stdin)
        return outcome if outcome.ok else self._recorded(outcome)

    def write(self, folder: Path, path: str, content: bytes) -> None:
        """Put a file into a work tree."""
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
        at, now = len(self.http.transcript.exchanges), time.time()
        self.http.transcript.actions.append(
            FileWrite(
                exchange=at, began=now, ended=now, folder=str(folder), path=path, body=content
            )
        )

    def remote(self, folder: Path, *arguments: str) -> Outcome:
        """Run a command that talks to the target, waiting out any rate limit."""
        connection = self.http.connection
        turn = connection.quotas.turn(self.http.token, connection.target.root_url)
        route = f"git {arguments[0]}"
        while True:
            connection.silences.admit(route)
            began = time.monotonic()
            try:
                outcome, reply = self._run_traced(folder, arguments)
            except _TimedOut:
                connection.silences.timed_out(route, began)
                raise
            connection.silences.answered(route)
            if outcome.ok or reply is None or not turn.waits_out(reply):
                return outcome

    def _run_traced(
        self, folder: Path, arguments: tuple[str, ...]
    ) -> tuple[Outcome, httpx.Response | None]:
        # Git shows statuses and headers only in its trace, from which it omits credentials.
        trace = self.home / f"{uuid4().hex}.trace"
        trace.touch()
        tracing = {"GIT_TRACE_CURL": str(trace), "GIT_TRACE_CURL_NO_DATA": "1"}
        outcome = self._run(folder, arguments, self._remote_environment() | tracing)
        traffic = trace.read_text(errors="replace")
        requests = _SENT_REQUEST.findall(traffic)
        self.http.connection.quotas.count(self.http.token, len(requests))
        reply = _last_reply(traffic, outcome.messages)
        if requests and reply and requested_pause(reply) is None:
            method, path = requests[-1]
            self._record_request(method, path, reply.status_code)
        outcome = self._recorded(replace(outcome, http_status=reply.status_code if reply else None))
        if not outcome.ok and reply is None:
            self.http.connection.stop_if_down()
            if "=> Send header" not in traffic:
                raise Unjudged(f"git sent no request: {one_line(outcome.messages)}")
        return outcome, reply

    def _record_request(self, method: str, path: str, status: int) -> None:
        """A command's last request shows whether Git's routes exist, and whether one crashed."""
        url = str(httpx.URL(self.http.connection.target.root_url).join(path))
        transcript, signed = self.http.transcript, self.http.token is not None
        if status < 300:
            transcript.served.add((method, url))
        elif status in UNROUTED or is_crash(status):
            transcript.record(Exchange(self.http.actor, method, url, status, signed=signed))

    def _run(
        self, folder: Path, arguments: tuple[str, ...], env: dict[str, str], stdin: bytes = b""
    ) -> Outcome:
        command = shlex.join(["git", *arguments])
        limit, began = self.http.connection.target.patience.reply, time.time()
        done = run_program([_installed_git(), *arguments], folder, env, stdin, limit)
        self.http.transcript.actions.append(
            GitCommand(
                exchange=len(self.http.transcript.exchanges),
                began=began,
                ended=time.time(),
                actor=self.http.actor,
                login=self.login,
                token=self.http.token,
                folder=str(folder),
                arguments=arguments,
                remote="GIT_TRACE_CURL" in env,
                reply=done.stdout,
            )
        )
        return Outcome(command, done.returncode, done.stdout, done.stderr.decode(errors="replace"))

    def _recorded(self, outcome: Outcome) -> Outcome:
        exchange = Exchange(
            self.http.actor,
            "git",
            outcome.command.removeprefix("git "),
            outcome.exit_status,
            received=outcome.messages,
            signed=self.http.token is not None,
        )
        return replace(outcome, exchange=self.http.transcript.record(exchange))

    def _remote_environment(self) -> dict[str, str]:
        target, token = self.http.connection.target, self.http.token
        settings = {
            "protocol.http.allow": "always",
            "protocol.https.allow": "always",
            "http.followRedirects": "false",  # Git would take the token along.
            # Ends the transport's own process, which outlives a git that we stop.
            "http.lowSpeedLimit": "1",
            "http.lowSpeedTime": str(int(target.patience.reply) + 1),
        }
        extra = {} if target.is_loopback else _inherit(_PROXIES)
        if target.ca_file:
            settings["http.sslCAInfo"] = str(Path(target.ca_file).resolve())
        if token is not None and self.waits_for_challenge:
            settings[f"credential.{target.root_url}.helper"] = _HELPER
            extra |= {"CLAWMEM_LOGIN": self.login, "CLAWMEM_SECRET": token}
        elif token is not None:
            header = f"Authorization: Basic {basic_credentials(self.login, token)}"
            settings[f"http.{target.root_url}/.extraHeader"] = header
        return self._environment(settings) | extra

    def _environment(self, extra_settings: Mapping[str, str]) -> dict[str, str]:
        settings = {
            "user.name": self.login,
            "user.email": f"{self.login}@example.invalid",
            "init.defaultBranch": "main",
            "core.symlinks": "false",  # A link from the server must not lead our writes astray.
            "core.quotePath": "false",
            "core.fsync": "none",
            "gc.auto": "0",
            "maintenance.auto": "false",
            "protocol.allow": "never",
            **extra_settings,
        }
        environment = _inherit(_INHERITED) | {
            "HOME": str(self.home),
            "LC_ALL": "C",
            "GIT_ATTR_NOSYSTEM": "1",
            "GIT_CEILING_DIRECTORIES": str(self.home.parent),
            "GIT_CONFIG_COUNT": str(len(settings)),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_TEMPLATE_DIR": "",
            "GIT_TERMINAL_PROMPT": "0",
        }
        for index, (key, value) in enumerate(settings.items()):
            environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        return environment


def run_program(
    command: list[str], folder: Path, env: dict[str, str], stdin: bytes, limit: float
) -> subprocess.CompletedProcess[bytes]:
    """Its helpers end with it: one that is left would go on talking to the backend."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, cwd=folder, env=env, stdin=pipe, stdout=pipe, stderr=pipe
    ) as run:
        try:
            output, messages = run.communicate(stdin, limit)
        except subprocess.TimeoutExpired:
            words = one_line(shlex.join([Path(command[0]).name, *command[1:]]))
            raise _TimedOut(f"`{words}` did not end within {limit:g} s") from None
        finally:
            if run.poll() is None:
                for process in (*psutil.Process(run.pid).children(recursive=True), run):
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
    return subprocess.CompletedProcess(command, run.returncode, output, messages)


def basic_credentials(login: str, token: str) -> str:
    """What follows `Basic` in a header. It is as secret as the token."""
    encoded = b64encode(f"{login}:{token}".encode()).decode()
    keep_secret(encoded)
    return encoded


def _inherit(names: tuple[str, ...]) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.upper() in names}


def _last_reply(traffic: str, messages: str) -> httpx.Response | None:
    reply = None
    for status, name, value in _RECEIVED_HEADER.findall(traffic):
        if status:
            reply = httpx.Response(int(status), text=messages)
        elif reply:
            reply.headers[name] = value
    return reply


@cache
def _installed_git() -> str:
    program = shutil.which("git")
    if program is None:
        raise Unjudged("git is not installed, or not on the PATH")
    version = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_GIT:
        raise Unjudged("needs git {}.{} or later".format(*_OLDEST_GIT))
    return program
