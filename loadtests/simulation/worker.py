"""A generating process's part: fetch the plan, keep the journal, and send it to the master."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from math import inf
from typing import Any

import gevent
import msgspec
from gevent.event import AsyncResult, Event
from gevent.pool import Pool
from locust.env import Environment
from locust.rpc import Message

from conformance.client.connection import Connection
from conformance.client.redaction import one_line
from loadtests.journal import Effort, Journal
from loadtests.plan import Plan
from loadtests.simulation.knowledge import Knowledge

JOIN, PLAN, NOTES, HALT = (f"clawmem_{word}" for word in ("join", "plan", "notes", "halt"))

_TICK = 0.1
_TICKS_BETWEEN_NOTES = 10
_MOST_WRITES_WATCHED = 8  # At once, so that a lagging search is not also flooded with polls.


class TurnEnded(Exception):
    """A call failed, or the test is over. The journal knows already."""


class WorkerRun:
    """One test, in one process."""

    def __init__(self, plan: Plan, runner: Any) -> None:
        self.plan = plan
        self.journal = Journal()
        self.over = Event()
        self.knowledge: dict[str, Knowledge] = defaultdict(Knowledge)  # By login.
        self.owners_of_secrets = {tenant.secret.encode(): tenant for tenant in plan.tenants}
        self.last_call = inf  # After this, not even a follow-up is sent.
        self.watchers = Pool(_MOST_WRITES_WATCHED)
        # Made before the clock starts: loading its certificates would hold up every agent.
        self.git_connection = Connection(plan.target)
        self._runner = runner
        # A master deals its users out in turn, so these interleave across the workers.
        workers = runner.environment.parsed_options.expect_workers
        self._numbers: Iterator[int] = count(runner.worker_index, workers)
        self._under_way = 0
        self._agents = self._most_agents = 0
        self._lags: list[float] = []
        self._began, self._cpu_before = time.monotonic(), time.process_time()
        gevent.spawn(self._keep_time)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def admit_agent(self) -> int:
        """Returns the agent's number."""
        self._agents += 1
        self._most_agents = max(self._most_agents, self._agents)
        return next(self._numbers)

    def dismiss_agent(self) -> None:
        self._agents -= 1

    def attempt(self, work: Callable[[], object]) -> bool:
        """Whether `work` got to its end. The test waits for it."""
        self._under_way += 1
        try:
            work()
        except TurnEnded:
            return False
        except Exception as error:  # noqa: BLE001 - locust would log it and let the run pass.
            self.journal.gaps.append(one_line(f"a fault in the generator: {error!r}"))
            return False
        finally:
            self._under_way -= 1
        return True

    def halt(self) -> None:
        """Let the requests in flight finish: the slowest of a run are among them."""
        self.over.set()
        seconds = self.elapsed
        self.last_call = seconds + self.plan.seconds_to_follow_up
        effort = Effort(
            seconds,
            cpu=round((time.process_time() - self._cpu_before) / seconds, 2),
            lag_ms=round(1000 * sum(self._lags) / max(1, len(self._lags)), 1),
        )
        deadline = seconds + self.plan.seconds_to_wind_up
        while self._is_busy() and self.elapsed < deadline:
            gevent.sleep(_TICK / 5)
        if self._is_busy():
            self.journal.gaps.append("some requests were still unanswered at the end")
        self.journal.agents = self._most_agents
        self.journal.efforts.append(effort)
        self._send_notes()
        self.watchers.kill()

    def _is_busy(self) -> bool:
        return bool(self._under_way or len(self.watchers))

    def _keep_time(self) -> None:
        """Timers that fire late show a starved process, which its use of the CPU does not."""
        while not self.over.is_set():
            due = self.elapsed + _TICK
            if self.over.wait(_TICK):
                return
            self._lags.append(max(0, self.elapsed - due))
            if len(self._lags) % _TICKS_BETWEEN_NOTES == 0:
                self._send_notes()

    def _send_notes(self) -> None:
        notes, self.journal = self.journal, Journal()
        self._runner.send_message(NOTES, msgspec.msgpack.encode(notes))


class Worker:
    def __init__(self, runner: Any) -> None:
        self._runner = runner
        self._run = AsyncResult()
        self._joined_at = time.monotonic()
        runner.register_message(PLAN, self._on_plan)
        runner.register_message(HALT, self._on_halt, concurrent=True)

    def join(self) -> None:
        self._run, self._joined_at = AsyncResult(), time.monotonic()
        self._runner.send_message(JOIN)

    def await_run(self) -> WorkerRun:
        """Users that were spawned during the seeding start as far apart as they were spawned."""
        delay = 0 if self._run.ready() else time.monotonic() - self._joined_at
        run: WorkerRun = self._run.get()
        if delay:
            run.over.wait(delay)
        return run

    def _on_plan(self, msg: Message, **_: object) -> None:
        self._run.set(WorkerRun(msgspec.msgpack.decode(msg.data, type=Plan), self._runner))

    def _on_halt(self, **_: object) -> None:
        self._run.get().halt()


@cache
def worker_of(environment: Environment) -> Worker:
    return Worker(environment.runner)


def join(environment: Environment, **_: object) -> None:
    worker_of(environment).join()
