"""One simulated agent's line to the backend. It times each call, and notes what became of it."""

import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

import gevent
import httpx
import msgspec
from locust.contrib.fasthttp import FastHttpSession

from conformance.client.connection import Connection
from conformance.client.git_program import GitProgram
from conformance.client.git_program import Outcome as GitOutcome
from conformance.client.http import Http
from conformance.client.quotas import requested_pause
from conformance.client.redaction import one_line
from conformance.client.target import Target
from conformance.client.transcript import Transcript
from conformance.errors import Unjudged
from conformance.model.histories import Ending
from loadtests.journal import Outcome, Place, Sample, Write
from loadtests.plan import Tenant
from loadtests.simulation.worker import WorkerRun

T = TypeVar("T")
# Shorter than servers keep an idle socket, so we never write to one as it closes.
_LONGEST_IDLE = 1.0


class TurnEnded(Exception):
    """A call failed, or the test is over. The journal knows already."""


class WrongReply(Exception):
    """A successful reply lacks what the agent needs."""


@dataclass
class _Call:
    ending: Ending = "unknown"
    problem: str = ""
    pause: float | None = None  # Set if it was rate limited.
    size: int = 0


class _ImpatientGit(GitProgram):
    def attempt(self, folder: Path, *arguments: str) -> tuple[GitOutcome, httpx.Response | None]:
        """Waiting out a rate limit would count as latency."""
        return self._run_traced(folder, arguments)


class Caller:
    def __init__(self, run: WorkerRun, tenant: Tenant, client: FastHttpSession) -> None:
        self._run = run
        self._target = run.plan.target
        self._tenant = tenant
        self._client = client
        self._strangers = [other for other in run.plan.tenants if other != tenant]
        self._last_used = 0.0
        self._headers = {
            "Authorization": f"token {tenant.account.token}",
            "Content-Type": "application/json",
            "User-Agent": "clawmem-conformance",
        }

    def ask(
        self,
        operation: str,
        method: str,
        path: str,
        *,
        read: Callable[[bytes], T],
        params: Mapping[str, str | int] | None = None,
        json: object = None,
        tolerate: Collection[int] = (),
        writes: tuple[Place, str] | None = None,
    ) -> T:
        """`read` gets the body of a success, or of a refusal whose status is to be tolerated."""
        url = self._target.api_url + path if path.startswith("/") else path
        query = f"?{urlencode(params, quote_via=quote)}" if params else ""
        with self._timed(operation, method, writes) as call:
            reply = self._send(method, url + query, json)
            status, content = reply.status_code, reply.content or b""
            call.size = len(content)
            self._look_for_leaks(operation, content)
            if 200 <= status < 300:
                call.ending = "acknowledged"
            else:
                # The HTTP library repeats a PUT whose socket closed, and the first may have landed.
                call.ending = "refused" if 400 <= status < 500 and method != "PUT" else "unknown"
                headers = list(reply.headers.items()) if reply.headers else []
                call.pause = requested_pause(httpx.Response(status, headers=headers))
                if call.pause is not None or status not in tolerate:
                    raise WrongReply(f"status {status}" if status else _no_reply(reply.error))
            return read(content)

    def _send(self, method: str, url: str, json: object) -> Any:
        if time.monotonic() - self._last_used > _LONGEST_IDLE:
            self._client.client.clientpool.close()
        with gevent.Timeout(self._target.patience.reply, TimeoutError("timed out")):
            reply = self._client.request(
                method,
                url,
                data=None if json is None else msgspec.json.encode(json),  # type: ignore[arg-type]
                headers=self._headers,
                allow_redirects=False,  # The token would go along.
                catch_response=True,  # `_timed` tells locust, once the reply is judged.
            )
        self._last_used = time.monotonic()
        return reply

    def git_at(self, home: Path) -> _ImpatientGit:
        account = self._tenant.account
        http = Http(_connection(self._target), Transcript()).signed(account.login, account.token)
        return _ImpatientGit(http, account.login, home)

    def git(
        self,
        operation: str,
        program: _ImpatientGit,
        folder: Path,
        *arguments: str,
        writes: tuple[Place, str] | None = None,
    ) -> None:
        with self._timed(operation, "GIT", writes) as call:
            outcome, reply = program.attempt(folder, *arguments)
            if not outcome.ok:
                call.pause = requested_pause(reply) if reply else None
                raise WrongReply(outcome.messages.strip().rpartition("\n")[2])
            call.ending = "acknowledged"

    @contextmanager
    def _timed(
        self, operation: str, method: str, writes: tuple[Place, str] | None
    ) -> Iterator[_Call]:
        if self._run.over.is_set():
            raise TurnEnded
        call, began = _Call(), self._run.elapsed
        try:
            yield call
        except (WrongReply, Unjudged, OSError, msgspec.DecodeError) as error:
            call.problem = one_line(str(error) or type(error).__name__, 120)
        finally:
            if writes:  # Even if locust stops this user in mid-request.
                self._run.journal.writes.append(Write(*writes, call.ending))
        self._record(operation, method, began, call)
        if call.pause is not None:
            self._run.over.wait(min(call.pause, self._target.patience.rate_limit))
        if call.problem:
            raise TurnEnded

    def _record(self, operation: str, method: str, began: float, call: _Call) -> None:
        ms = round(1000 * (self._run.elapsed - began), 2)
        outcome: Outcome = "failed" if call.problem else "served"
        if call.pause is not None:
            outcome, call.problem = "rate-limited", "rate limited"
        self._run.journal.samples.append(Sample(operation, began, ms, outcome, call.problem))
        self._client.request_event.fire(
            request_type=method,
            name=operation,
            response_time=ms,
            response_length=call.size,
            exception=WrongReply(call.problem) if call.problem else None,
            context={},
        )

    def _look_for_leaks(self, operation: str, content: bytes) -> None:
        self._run.journal.leaks += [
            f"{operation} showed {self._tenant.account.login} a memory of {other.repo.full_name}"
            for other in self._strangers
            if other.secret.encode() in content
        ]


def _no_reply(error: Exception) -> str:
    return f"no reply: {type(error).__name__}"


@cache
def _connection(target: Target) -> Connection:
    return Connection(target)
