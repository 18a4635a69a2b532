"""Hands the run to the jobs, and gathers what they find."""

from collections.abc import Callable
from typing import Any

import msgspec
import pytest

from conformance.plugin.collection import Collector
from conformance.plugin.executor import PHASE, PLAN, Executor
from conformance.report.model import Result
from conformance.report.tally import Phase, Tally
from conformance.world.ledger import Ledger
from conformance.world.provisioning import refuse_site_admins
from conformance.world.reach import reached
from conformance.world.run import Run

WORKER_INPUT = "clawmem_run"


class Controller:
    def __init__(
        self, run: Run, tally: Tally, on_result: Callable[[Result], None] = lambda _: None
    ) -> None:
        refuse_site_admins(run.accounts)
        self._run = run
        self._tally = tally
        self._on_result = on_result

    def pytest_configure(self, config: pytest.Config) -> None:
        config.pluginmanager.register(Collector(self._run.selection, fail_fast=self._run.fail_fast))
        config.pluginmanager.register(Executor(self._run))

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[WORKER_INPUT] = msgspec.json.encode(self._run)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._tally.faults.append(report.longreprtext)

    def pytest_internalerror(self, excrepr: object) -> None:
        self._tally.faults.append(str(excrepr))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if encoded := getattr(report, PHASE, None):
            self._learn_plan()
            for result in self._tally.record(msgspec.json.decode(encoded, type=Phase)):
                self._on_result(result)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        self._learn_plan()
        self._tally.reached = reached(self._run)

    def _learn_plan(self) -> None:
        if not self._tally.planned:
            for plan in Ledger(self._run.folder).entries(PLAN, dict[str, list[str]]):
                self._tally.plan(plan)
