"""Calls the backend as one account. It times each call, and notes what became of it."""

import ssl
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self, TypeVar
from urllib.parse import quote, urlencode

import gevent
import httpx
import msgspec
from locust import events
from locust.contrib.fasthttp import FastHttpSession

from conformance.client.git_program import GitProgram
from conformance.client.git_program import Outcome as GitOutcome
from conformance.client.http import Http
from conformance.client.quotas import requested_pause
from conformance.client.redaction import one_line
from conformance.client.transcript import Transcript
from conformance.client.transport import Response
from conformance.errors import Unjudged
from conformance.model.histories import Ending
from loadtests.journal import WRONG_ANSWER, Outcome, Place, Sample, Write
from loadtests.plan import Tenant, secrets_in
from loadtests.simulation.answers import Reply, WrongAnswer
from loadtests.simulation.worker import TurnEnded, WorkerRun

T = TypeVar("T")
REFUSALS = (403, 404, 422)
# Shorter than servers keep an idle socket, so we never write to one as it closes.
_LONGEST_IDLE = 1.0


class CallFailed(Exception):
    """An error, which counts against the budget for errors."""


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
    """For one greenlet at a time. If it `outlasts_load`, its later calls are judged, not timed."""

    def __init__(self, run: WorkerRun, tenant: Tenant, *, outlasts_load: bool = False) -> None:
        self.run = run
        self.tenant = tenant
        self._outlasts_load = outlasts_load
        self._target = target = run.plan.target
        self._client = FastHttpSession(
            target.api_url,
            events.request,
            None,
            insecure=False,
            ssl_context_factory=lambda **_: _trusting(target.ca_file),
            network_timeout=target.patience.reply,
            connection_timeout=target.patience.reply,
        )
        self._last_used = 0.0
        self._headers = {
            "Authorization": f"token {tenant.account.token}",
            "Content-Type": "application/json",
            "User-Agent": "clawmem-conformance",
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._client.client.clientpool.close()

    def ask(
        self,
        operation: str,
        method: str,
        path: str,
        *,
        read: Callable[[Reply], T],
        params: Mapping[str, str | int] | None = None,
        json: object = None,
        tolerate: Collection[int] = (),
        writes: tuple[Place, str] | None = None,
    ) -> T:
        """`read` gets a success, or a refusal whose status is to be tolerated."""
        url = self._target.api_url + path if path.startswith("/") else path
        query = f"?{urlencode(params, quote_via=quote)}" if params else ""
        with self._timed(operation, method, writes) as call:
            reply = self._send(method, url + query, json)
            status, content = reply.status_code, reply.content
            call.size = len(content)
            self._look_for_leaks(operation, content)
            if ok := 200 <= status < 300:
                call.ending = "acknowledged"
            else:
                # The HTTP library repeats a PUT whose socket closed, and the first may have landed.
                call.ending = "refused" if 400 <= status < 500 and method != "PUT" else "unknown"
                call.pause = requested_pause(reply)
                if method == "GET" and status in (404, 410) and status not in tolerate:
                    raise WrongAnswer(f"status {status} for {path}, which exists")
                if call.pause is not None or status not in tolerate:
                    raise CallFailed(f"status {status}")
            return read(Reply(ok, content))

    def _send(self, method: str, url: str, json: object) -> Response:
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
                stream=True,  # Or locust would hide that the body was cut short.
            ).request_meta["response"]
            if not reply.status_code:
                raise CallFailed(f"no reply: {type(reply.error).__name__}")
            try:
                content = reply.content
            except Exception as error:  # Each encoding has errors of its own.
                raise CallFailed(f"a broken reply: {type(error).__name__}") from error
        self._last_used = time.monotonic()
        # Only a refusal's headers matter, and copying them is slow.
        headers = httpx.Headers(list(reply.headers.items()) if reply.status_code >= 300 else None)
        return Response(reply.status_code, headers, content)

    def git_at(self, home: Path) -> _ImpatientGit:
        account = self.tenant.account
        http = Http(self.run.git_connection, Transcript()).signed(account.login, account.token)
        return _ImpatientGit(http, account.login, home)

    def git(
        self,
        operation: str,
        program: _ImpatientGit,
        folder: Path,
        *arguments: str,
        writes: tuple[Place, str] | None = None,
        check: Callable[[], None] = lambda: None,
    ) -> None:
        with self._timed(operation, "GIT", writes) as call:
            outcome, reply = program.attempt(folder, *arguments)
            if not outcome.ok:
                call.pause = requested_pause(reply) if reply else None
                last_words = outcome.messages.strip().rpartition("\n")[2]
                is_missing = outcome.http_status == 404 or "not found in upstream" in last_words
                raise (WrongAnswer if is_missing and not writes else CallFailed)(last_words)
            call.ending = "acknowledged"
            check()

    @contextmanager
    def _timed(
        self, operation: str, method: str, writes: tuple[Place, str] | None
    ) -> Iterator[_Call]:
        is_late = self.run.over.is_set()
        if is_late and not (self._outlasts_load and self.run.elapsed < self.run.last_call):
            raise TurnEnded
        call, began = _Call(), self.run.elapsed
        try:
            yield call
        except (WrongAnswer, msgspec.ValidationError) as error:
            call.problem = WRONG_ANSWER
            self.run.journal.wrong_answers.append(one_line(f"{operation}: {error}"))
        except (CallFailed, Unjudged, OSError, msgspec.DecodeError) as error:
            call.problem = one_line(str(error) or type(error).__name__, 120)
        finally:
            if writes:  # Even if locust stops this user in mid-request.
                self.run.journal.writes.append(Write(*writes, call.ending))
        if not is_late:
            self._record(operation, method, began, call)
        if call.pause is not None:
            self.run.over.wait(min(call.pause, self._target.patience.rate_limit))
        if call.problem:
            raise TurnEnded

    def _record(self, operation: str, method: str, began: float, call: _Call) -> None:
        ms = round(1000 * (self.run.elapsed - began), 2)
        outcome: Outcome = "failed" if call.problem else "served"
        if call.pause is not None:
            outcome, call.problem = "rate-limited", "rate limited"
        self.run.journal.samples.append(Sample(operation, began, ms, outcome, call.problem))
        events.request.fire(
            request_type=method,
            name=operation,
            response_time=ms,
            response_length=call.size,
            exception=CallFailed(call.problem) if call.problem else None,
            context={},
        )

    def _look_for_leaks(self, operation: str, content: bytes) -> None:
        for secret in secrets_in(content):
            owner = self.run.owners_of_secrets.get(secret, self.tenant)
            if owner is not self.tenant:
                login, repo = self.tenant.account.login, owner.repo.full_name
                self.run.journal.leaks.append(f"{operation} showed {login} a memory of {repo}")


@cache
def _trusting(ca_file: str | None) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=ca_file)
