"""The master's part: hand out the plan, and gather every worker's journal before the end.

A lone locust process plays both parts, and sends these messages to itself.
"""

import logging
import sys
import time
from typing import Any, Protocol

import gevent
import msgspec
from gevent.lock import RLock
from locust import events
from locust.env import Environment
from locust.exception import StopTest
from locust.rpc import Message
from locust.runners import MasterRunner, Runner, WorkerRunner

from conformance.errors import CannotJudge
from loadtests.journal import Journal
from loadtests.plan import Plan
from loadtests.simulation.worker import HALT, JOIN, NOTES, PLAN, join
from loadtests.workloads import MOST_SECONDS, MOST_USERS

_SECONDS_TO_REPORT = 15
_NOT_JUDGED = 2


class Organizer(Protocol):
    """Supplies a test's plan and takes its journal, which is None if it was interrupted."""

    def begin(self, environment: Environment) -> Plan: ...

    def end(self, environment: Environment, journal: Journal | None) -> None: ...


def conduct(organizer: Organizer) -> None:
    def on_init(environment: Environment, runner: Runner, **_: object) -> None:
        if not isinstance(runner, WorkerRunner):
            Master(environment, runner, organizer).take_over()
        if not isinstance(runner, MasterRunner):
            events.test_start.add_listener(join)  # After the conductor's, which makes the plan.

    events.init.add_listener(on_init)


class Master:
    def __init__(self, environment: Environment, runner: Runner, organizer: Organizer) -> None:
        self._environment = environment
        self._options: Any = environment.parsed_options
        self._runner = runner
        self._organizer = organizer
        self._plan: Plan | None = None
        self._journal = Journal()
        self._at_work: set[str] = set()
        self._halted = False
        self._deadline = gevent.Greenlet()
        self._ending = RLock()

    def take_over(self) -> None:
        self._environment.process_exit_code = _NOT_JUDGED
        self._runner.register_message(JOIN, self._on_join)
        self._runner.register_message(NOTES, self._on_notes)
        events.test_start.add_listener(self._on_start)
        events.test_stopping.add_listener(self._on_stopping)
        events.quitting.add_listener(self._on_quitting)
        if self._options.headless and not self._begin():  # Before --run-time starts to count.
            self._runner.quit()
            sys.exit(_NOT_JUDGED)
        # gevent's clock stood still during the imports, whose time would come off --run-time.
        gevent.get_hub().loop.update_now()

    def _begin(self) -> bool:
        self._environment.process_exit_code = _NOT_JUDGED
        try:
            if not 0 < self._options.run_time <= MOST_SECONDS:
                raise CannotJudge(f"--run-time must be from 1 to {MOST_SECONDS} seconds")
            if max(self._options.num_users, self._runner.target_user_count) > MOST_USERS:
                raise CannotJudge(f"a run has at most {MOST_USERS} users")
            self._plan = self._organizer.begin(self._environment)
        except CannotJudge as error:
            logging.error(error)
        return self._plan is not None

    def _on_start(self, **_: object) -> None:
        self._journal, self._at_work, self._halted = Journal(), set(), False
        if not self._options.headless:
            if not self._begin():
                raise StopTest("the test did not start")
            self._deadline = gevent.spawn_later(self._options.run_time, self._runner.stop)

    def _on_join(self, msg: Message, **_: object) -> None:
        if self._plan and not self._halted:
            self._at_work.add(msg.node_id)
            self._runner.send_message(PLAN, msgspec.msgpack.encode(self._plan), msg.node_id)

    def _on_notes(self, msg: Message, **_: object) -> None:
        notes = msgspec.msgpack.decode(msg.data, type=Journal)
        self._journal.absorb(notes)
        if notes.efforts:  # A worker's last notes.
            self._at_work.discard(msg.node_id)

    def _on_stopping(self, **_: object) -> None:
        """Later is too late: locust dismisses its workers without waiting for their last words."""
        with self._ending:
            if self._plan:
                self._gather(self._plan.target.patience.reply + _SECONDS_TO_REPORT)
                self._end(self._journal)

    def _on_quitting(self, **_: object) -> None:
        self._end(None)

    def _gather(self, patience: float) -> None:
        self._halted = True
        for worker in list(self._at_work):
            self._runner.send_message(HALT, None, worker)
        deadline = time.monotonic() + patience
        while self._at_work & self._alive() and time.monotonic() < deadline:
            gevent.sleep(0.05)
        if self._at_work:
            self._journal.gaps.append(f"{len(self._at_work)} of the workers did not report back")

    def _alive(self) -> set[str]:
        if not isinstance(self._runner, MasterRunner):
            return self._at_work
        return set(self._runner.clients) - {worker.id for worker in self._runner.clients.missing}

    def _end(self, journal: Journal | None) -> None:
        if self._deadline is not gevent.getcurrent():
            self._deadline.kill(block=False)
        with self._ending:
            plan, self._plan = self._plan, None
            if plan:
                self._organizer.end(self._environment, journal)
