"""A run driven by the user's own `pytest --clawmem`."""

from contextlib import ExitStack

import pytest

from conformance.errors import CannotJudge
from conformance.plugin.collection import Collector
from conformance.plugin.controller import Controller
from conformance.report import clients
from conformance.report.baseline import load_baseline
from conformance.report.console import cleanup_lines
from conformance.report.deciding import decide
from conformance.report.model import EXIT_STATUS
from conformance.report.tally import Tally
from conformance.spec.selection import Selection, client_named
from conformance.world.session import Session

_COULD_NOT_JUDGE = EXIT_STATUS["could-not-judge"]


class PlainPytest:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._stack = ExitStack()
        self._running: tuple[Session, Tally] | None = None
        self._summary: list[str] = []
        self._others_failed = False
        config.add_cleanup(self._stack.close)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        try:
            self._start()
        except CannotJudge as error:
            pytest.exit(f"could not judge: {error}", _COULD_NOT_JUDGE)

    def _start(self) -> None:
        option, plugins = self._config.option, self._config.pluginmanager
        selection = Selection(
            option.clawmem_depth,
            option.clawmem_profile,
            tuple(option.clawmem_area),
            tuple(option.clawmem_requirement),
            tuple(map(client_named, option.clawmem_client)),
            tuple(option.clawmem_level),
        )
        baseline = load_baseline(option.clawmem_baseline)
        tally = Tally(selection.requirements(), baseline)
        if option.collectonly:
            plugins.register(Collector(selection))
            return
        session = Session.configured(
            selection,
            file=option.clawmem_config,
            target=option.clawmem_target,
            tokens=tuple(option.clawmem_token),
            seed=option.clawmem_seed,
        )
        session.keep, session.baseline = option.clawmem_keep, baseline
        plugins.register(Controller(self._stack.enter_context(session.open()), tally))
        self._running = session, tally

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._others_failed |= report.failed and not report.nodeid.startswith("clawmem/")

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if self._running is None:
            return
        self._stack.close()
        ours, tally = self._running
        # What `-k` deselected is not part of this run.
        results = [result for result in tally.results() if result.checks]
        finished = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
        cut_short = None if finished else "pytest did not run every check"
        verdict, reason = decide(results, cut_short, ours.selection.clients)
        self._summary = clients.lines(clients.works_with(results), ours.selection.clients)
        self._summary += cleanup_lines(ours.cleanup)
        self._summary.append(f"{verdict}: {reason} (seed {ours.seed})")
        if not self._others_failed:
            session.exitstatus = EXIT_STATUS[verdict]

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._summary:
            terminalreporter.section("ClawMem conformance")
            terminalreporter.line("\n".join(self._summary))
