"""The master's part: have the plan made, hand it out, and gather every worker's journal.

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

_SECONDS_TO_REPORT = 10
NOT_JUDGED = 2


class Organizer(Protocol):
    """Supplies a test's plan and takes its journal. Its first two steps may raise CannotJudge."""

    def prepare(self, environment: Environment) -> None:
        """Checks the options at once, and sends nothing."""

    def seed(self) -> Plan:
        """May take long, and be killed."""

    def end(self, environment: Environment, journal: Journal | None) -> None:
        """Follows a `seed` that returned. `journal` is None if the test was interrupted."""


def organize(organizer: Organizer) -> None:
    def on_init(environment: Environment, runner: Runner, **_: object) -> None:
        if not isinstance(runner, WorkerRunner):
            Master(environment, runner, organizer).take_over()
        if not isinstance(runner, MasterRunner):
            events.test_start.add_listener(join)  # After the master's, which may refuse to start.

    events.init.add_listener(on_init)


class Master:
    def __init__(self, environment: Environment, runner: Runner, organizer: Organizer) -> None:
        self._environment = environment
        self._options: Any = environment.parsed_options
        self._runner = runner
        self._organizer = organizer
        self._plan: Plan | None = None
        self._journal = Journal()
        self._waiting: set[str] = set()  # Workers that joined during the seeding.
        self._at_work: set[str] = set()
        self._halted = False
        self._leading = gevent.Greenlet()
        self._ending = RLock()

    def take_over(self) -> None:
        self._environment.process_exit_code = NOT_JUDGED
        self._runner.register_message(JOIN, self._on_join)
        self._runner.register_message(NOTES, self._on_notes)
        events.test_start.add_listener(self._on_start)
        events.test_stopping.add_listener(self._on_stopping)
        events.quitting.add_listener(self._on_quitting)
        if self._options.headless or self._options.autostart:  # Before --run-time starts to count.
            try:
                self._organizer.prepare(self._environment)
                self._plan = self._organizer.seed()
            except CannotJudge as error:
                logging.error(error)
                self._runner.quit()
                sys.exit(NOT_JUDGED)
        # gevent's clock stood still during the imports, whose time would come off --run-time.
        gevent.get_hub().loop.update_now()

    def _on_start(self, **_: object) -> None:
        """Returns at once: until it does, locust's page shows no test, and so no Stop button."""
        self._journal, self._halted = Journal(), False
        self._waiting, self._at_work = set(), set()
        if self._plan:
            return
        self._environment.process_exit_code = NOT_JUDGED
        try:
            self._organizer.prepare(self._environment)
        except CannotJudge as error:
            raise StopTest(str(error)) from None
        self._leading = gevent.spawn(self._lead, spawning=gevent.getcurrent())

    def _lead(self, spawning: Any) -> None:
        try:
            self._plan = self._organizer.seed()
            while self._waiting:
                self._send_plan(self._waiting.pop())
            gevent.sleep(self._options.run_time)
        except CannotJudge as error:
            logging.error(error)
        spawning.kill()  # A master would go on spawning users after the end.
        self._runner.stop()

    def _on_join(self, msg: Message, **_: object) -> None:
        if self._plan:
            self._send_plan(msg.node_id)
        else:
            self._waiting.add(msg.node_id)

    def _send_plan(self, worker: str) -> None:
        if not self._halted:
            self._at_work.add(worker)
            self._runner.send_message(PLAN, msgspec.msgpack.encode(self._plan), worker)

    def _on_notes(self, msg: Message, **_: object) -> None:
        notes = msgspec.msgpack.decode(msg.data, type=Journal)
        self._journal.absorb(notes)
        if notes.efforts:  # A worker's last notes.
            self._at_work.discard(msg.node_id)

    def _on_stopping(self, **_: object) -> None:
        """Later is too late: locust dismisses its workers without waiting for their last words."""
        with self._ending:
            self._stop_leading()
            if self._plan:
                self._gather(self._plan.seconds_to_wind_up + _SECONDS_TO_REPORT)
                self._end(self._journal)

    def _on_quitting(self, **_: object) -> None:
        with self._ending:
            self._stop_leading()
            self._end(None)

    def _stop_leading(self) -> None:
        """If that ends the seeding, this waits for its clean-up."""
        if self._leading is not gevent.getcurrent():
            self._leading.kill()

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
        plan, self._plan = self._plan, None
        if plan:
            self._organizer.end(self._environment, journal)
