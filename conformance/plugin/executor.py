"""Runs checks, in whichever process pytest gives them to."""

import json
from collections.abc import Generator, Iterator
from contextlib import contextmanager

import msgspec
import pytest

from conformance.client.connection import Connection
from conformance.client.redaction import redact
from conformance.errors import TargetDown, Unjudged
from conformance.plugin.collection import requirements_of
from conformance.plugin.endings import ending_of
from conformance.plugin.fixtures import OPEN_WORLD
from conformance.replay.journal import keep_journal
from conformance.report.failure import describe
from conformance.report.model import Finding
from conformance.report.tally import Phase, is_known
from conformance.spec.catalogue import catalogue
from conformance.world.casting import note_requests
from conformance.world.ledger import Ledger
from conformance.world.reach import note_reach
from conformance.world.run import Run
from conformance.world.world import World

PLAN = "plan"
PHASE = "clawmem_phase"
_STOP = "stop"
_WORLD = pytest.StashKey[World]()


class Executor:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._ledger = Ledger(run.folder)
        self._connection = Connection(run.target, self._ledger)
        self._scenes: dict[object, object] = {}
        self._selected = {requirement.id for requirement in run.selection.requirements()}

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[OPEN_WORLD] = self._open_world

    def pytest_unconfigure(self) -> None:
        self._connection.close()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        plan = {item.nodeid: ids for item in session.items if (ids := requirements_of(item))}
        self._ledger.once(PLAN, lambda: plan, dict[str, list[str]])

    @contextmanager
    def _open_world(self, item: pytest.Item) -> Iterator[World]:
        for reason in self._ledger.entries(_STOP, str):
            raise Unjudged(reason)
        area = catalogue()[requirements_of(item)[0]].area
        world = item.stash[_WORLD] = World(
            self._run, self._connection, item.nodeid, area, self._scenes
        )
        with world.at_exit:
            for id in requirements_of(item):
                if capability := catalogue()[id].capability:
                    world.require(capability)
            yield world

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        ids = requirements_of(item)
        if not ids:
            return (yield)
        # Hidden from pytest, whose traceback is slow to build and could show a token.
        raised, call.excinfo = call.excinfo, None
        report = yield
        call.excinfo = raised
        world = item.stash.get(_WORLD, None)
        error = raised.value if raised else None
        if world and error:
            world.discard_borrowed()
        finding, charges = ending_of(item.nodeid, ids, call.when, error, world, self._selected)
        if finding:
            self._tell_pytest(report, item, ids, finding)
            if isinstance(error, TargetDown):
                self._ledger.add(_STOP, finding.reason)
        phase = Phase(item.nodeid, call.when, call.duration, finding, charges=charges)
        if world and call.when == "teardown":
            phase.measurements = json.loads(
                redact(msgspec.json.encode(world.measurements).decode())
            )
            note_requests(self._ledger, self._connection.quotas)
            keep_journal(self._run, item.nodeid, world.transcript)
            note_reach(self._run, world.transcript)
            del item.stash[_WORLD]
        setattr(report, PHASE, msgspec.json.encode(phase).decode())
        return report

    def _tell_pytest(
        self, report: pytest.TestReport, item: pytest.Item, ids: list[str], finding: Finding
    ) -> None:
        """A MUST that is not met fails in pytest's terms; a SHOULD or a known one only warns."""
        concerned = [catalogue()[id] for id in self._selected & set(ids) - {finding.spares}]
        if finding.outcome in ("unsupported", "skipped") or not concerned:
            report.outcome = "skipped"
            report.longrepr = (str(item.path), 0, f"{finding.outcome}: {finding.reason}")
            return
        requirement = min(concerned, key=lambda r: r.level != "MUST")
        report.longrepr = describe(requirement, finding, self._run.rerun)
        if requirement.level == "SHOULD" or is_known(requirement.id, finding, self._run.baseline):
            report.outcome = "skipped"
            report.wasxfail = f"{requirement.id} ({requirement.level}): {finding.summary}"
            return
        report.outcome = "failed"
        if finding.outcome == "failed" and self._run.fail_fast:
            self._ledger.add(_STOP, f"--fail-fast stopped the run at {requirement.id}")
