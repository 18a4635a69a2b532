"""A generating process's part: fetch the plan, keep the journal, and send it to the master."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import count
from typing import Any

import gevent
import msgspec
from gevent.event import AsyncResult, Event
from locust.env import Environment
from locust.rpc import Message

from loadtests.journal import Effort, Journal
from loadtests.plan import Plan

JOIN, PLAN, NOTES, HALT = (f"clawmem_{word}" for word in ("join", "plan", "notes", "halt"))

_TICK = 0.1
_TICKS_BETWEEN_NOTES = 10
_SECONDS_TO_WIND_UP = 5


class WorkerRun:
    """One test, in one process."""

    def __init__(self, plan: Plan, runner: Any) -> None:
        self.plan = plan
        self.journal = Journal()
        self.over = Event()
        self._runner = runner
        # A master deals its users out in turn, so these interleave across the workers.
        workers = runner.environment.parsed_options.expect_workers
        self._numbers: Iterator[int] = count(runner.worker_index, workers)
        self._turns_under_way = 0
        self._most_agents = 0
        self._lags: list[float] = []
        self._began, self._cpu_before = time.monotonic(), time.process_time()
        gevent.spawn(self._watch)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def next_number(self) -> int:
        return next(self._numbers)

    @contextmanager
    def turn(self) -> Iterator[None]:
        self._turns_under_way += 1
        try:
            yield
        finally:
            self._turns_under_way -= 1

    def halt(self) -> None:
        """Let the requests in flight finish: the slowest of a run are among them."""
        self.over.set()
        seconds = self.elapsed
        effort = Effort(
            seconds,
            cpu=round((time.process_time() - self._cpu_before) / seconds, 2),
            lag_ms=round(1000 * sum(self._lags) / max(1, len(self._lags)), 1),
        )
        deadline = seconds + self.plan.target.patience.reply + _SECONDS_TO_WIND_UP
        while self._turns_under_way and self.elapsed < deadline:
            gevent.sleep(_TICK / 5)
        if self._turns_under_way:
            self.journal.gaps.append("some requests were still unanswered at the end")
        self.journal.agents = max(self._most_agents, self._runner.user_count)
        self.journal.efforts.append(effort)
        self._send_notes()

    def _watch(self) -> None:
        """Timers that fire late show a starved process, which its use of the CPU does not."""
        while not self.over.is_set():
            due = self.elapsed + _TICK
            if self.over.wait(_TICK):
                return
            self._lags.append(max(0, self.elapsed - due))
            self._most_agents = max(self._most_agents, self._runner.user_count)
            if len(self._lags) % _TICKS_BETWEEN_NOTES == 0:
                self._send_notes()

    def _send_notes(self) -> None:
        notes, self.journal = self.journal, Journal()
        self._runner.send_message(NOTES, msgspec.msgpack.encode(notes))


class Worker:
    def __init__(self, runner: Any) -> None:
        self._runner = runner
        self._run = AsyncResult()
        runner.register_message(PLAN, self._on_plan)
        runner.register_message(HALT, self._on_halt, concurrent=True)

    def run(self) -> WorkerRun:
        """Waits for the master's plan."""
        run: WorkerRun = self._run.get()
        return run

    def join(self) -> None:
        self._run = AsyncResult()
        self._runner.send_message(JOIN)

    def _on_plan(self, msg: Message, **_: object) -> None:
        self._run.set(WorkerRun(msgspec.msgpack.decode(msg.data, type=Plan), self._runner))

    def _on_halt(self, **_: object) -> None:
        self.run().halt()


@cache
def worker_of(environment: Environment) -> Worker:
    return Worker(environment.runner)


def join(environment: Environment, **_: object) -> None:
    worker_of(environment).join()
