"""The whole suite, collected once. Each trial forks from here, and runs some of the checks."""

import gc
import math
import os
import signal
import time
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from multiprocessing.connection import wait
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import msgspec
import pytest

from conformance.client.target import Patience
from conformance.plugin.collection import Collector, requirements_of
from conformance.plugin.controller import Controller
from conformance.plugin.executor import PHASE, Executor
from conformance.report.tally import Phase
from conformance.runner import _pytest
from conformance.settings import Settings
from conformance.spec.selection import Selection
from conformance.world.session import Session

# The server never lags, and on a busy machine a reply may take long.
PATIENCE = Patience(lag=0.1, reply=20, rate_limit=1)


def collected(work):
    """Call `work` with a `Suite`."""
    raised = []

    class Collecting(Controller):  # With a Controller there, the plugin starts no run of its own.
        pytest_configure_node = pytest_runtest_logreport = pytest_sessionfinish = None
        pytest_collectreport = pytest_internalerror = None

        def __init__(self):
            pass

        def pytest_configure(self, config):
            config.pluginmanager.register(Collector(Selection()))

        def pytest_runtestloop(self, session):
            try:
                assert not session.testsfailed, "some checks cannot be collected"
                work(Suite(session))
            except Exception as error:  # noqa: BLE001 - pytest would swallow it.
                raised.append(error)
            return True

    with TemporaryDirectory() as folder:
        _pytest(SimpleNamespace(folder=folder), 1, Collecting())
    for error in raised:
        raise error


def forked(works, jobs=1, seconds=None):
    """Each key with the result of its work, done in a process of its own. None if out of time."""
    waiting, running = list(works.items()), {}
    gc.freeze()
    while waiting or running:
        while waiting and len(running) < jobs:
            key, work = waiting.pop(0)
            pipe, process = _start(work)
            running[pipe] = key, process, time.monotonic() + (seconds or math.inf)
        ready = wait(running, timeout=1)
        for pipe, (key, process, deadline) in list(running.items()):
            if pipe in ready or time.monotonic() > deadline:
                del running[pipe]
                yield key, _finish(pipe, process)


def _start(work):
    forks = get_context("fork")
    ours, theirs = forks.Pipe()

    def child():
        os.setpgid(0, 0)  # So that its server ends with it.
        theirs.send(work())

    process = forks.Process(target=child)
    process.start()
    theirs.close()
    return ours, process


def _finish(pipe, process):
    try:
        with suppress(EOFError):
            return pipe.recv() if pipe.poll() else None
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.join()


class Suite:
    def __init__(self, session):
        self._plugins = session.config.pluginmanager
        self.items = {item.nodeid: item for item in session.items}
        self._phases = []
        self.on_phase = lambda phase: None

    @contextmanager
    def aimed_at(self, server, seed):
        """Once in a process. Every requirement is selected, so blame is as in a whole run."""
        settings = Settings(target=server.url, human_token=server.human_token(), patience=PATIENCE)
        with Session(settings, Selection(), seed=seed, keep=True, fail_fast=True).open() as run:
            self._plugins.register(Executor(run))
            self._plugins.register(self)
            yield

    def run(self, check):
        """The phases of the check, with their findings."""
        item, self._phases = self.items[check], []
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        return self._phases

    def findings(self, check):
        """Each with the requirements that it is held against."""
        for phase in self.run(check):
            if finding := phase.finding:
                named = requirements_of(self.items[check])
                yield [id for id in named if id != finding.spares], finding
            yield from (([id], it) for id, it in phase.charges.items())

    @pytest.hookimpl
    def pytest_runtest_logreport(self, report):
        self._phases.append(msgspec.json.decode(getattr(report, PHASE), type=Phase))
        self.on_phase(self._phases[-1])
