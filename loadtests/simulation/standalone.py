"""Seeds, audits and reports from within locust, where no `load` command does so."""

import logging
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from locust import events
from locust.env import Environment

from conformance.errors import CannotJudge
from conformance.spec.selection import Selection
from conformance.world.session import Session
from loadtests import workloads
from loadtests.journal import Journal
from loadtests.load_test import INTERRUPTED, LoadTest, refuse_remote
from loadtests.plan import Plan, Traffic
from loadtests.report.model import Report
from loadtests.report.publishing import publish
from loadtests.simulation.master import NOT_JUDGED
from loadtests.simulation.web_page import Banner, WebPage

_ALLOW_REMOTE = "--clawmem-allow-remote"


class Standalone:
    def __init__(self) -> None:
        self._stack = ExitStack()
        self._banner = Banner()
        events.init_command_line_parser.add_listener(_add_options)
        events.init.add_listener(self._on_init)

    def _on_init(self, environment: Any, **_: object) -> None:
        # Only the command line may allow it: a post to the web UI can rewrite any option.
        self._allows_remote = environment.parsed_options.clawmem_allow_remote
        logging.getLogger("httpx").setLevel(logging.WARNING)
        if environment.web_ui:
            WebPage(environment, self._banner, self.prepare).install()

    def prepare(self, environment: Environment) -> None:
        try:
            self._test = self._configured(environment)
        except CannotJudge as error:
            self._banner.refuse(error)
            raise

    def _configured(self, environment: Any) -> LoadTest:
        self._options = options = environment.parsed_options
        if not 0 < options.run_time <= workloads.MOST_SECONDS:
            raise CannotJudge(f"the run time must be from 1 to {workloads.MOST_SECONDS} seconds")
        if not 0 < options.num_users <= workloads.MOST_USERS:
            raise CannotJudge(f"a run has from 1 to {workloads.MOST_USERS} users")
        session = Session.configured(
            Selection(),
            file=Path(options.clawmem_config) if options.clawmem_config else None,
            # The web UI sends an empty field as "".
            target=environment.host if options.headless else environment.host or None,
            tokens=(),
            seed=None,
        )
        session.keep = options.clawmem_keep
        if not self._allows_remote:
            refuse_remote(session.settings, _ALLOW_REMOTE)
        traffic = Traffic.checked(
            options.clawmem_workload,
            options.clawmem_size,
            options.clawmem_pause,
            options.clawmem_accounts,
        )
        budgets = Path(options.clawmem_budgets) if options.clawmem_budgets else None
        return LoadTest(session, traffic, budgets)

    def seed(self) -> Plan:
        self._banner.say("Seeding...")
        try:
            plan = self._stack.enter_context(self._test.open())
        except BaseException as error:  # The Stop button too.
            why = str(error) if isinstance(error, CannotJudge) else INTERRUPTED
            self._publish(self._test.report(why))
            raise
        self._banner.say("Loading. The verdict follows the audit, at the end.")
        return plan

    def end(self, environment: Environment, journal: Journal | None) -> None:
        self._banner.say("Auditing...")
        with self._stack:
            if journal:
                self._test.record(journal)
                self._test.audit()
        report = self._test.report()
        for _ in range(report.audit.anomalies.count if report.audit else 0):
            _count_as_failure("lost or doubled write")
        for _ in range(report.audit.leaks.count if report.audit else 0):
            _count_as_failure("leak")
        environment.process_exit_code = self._publish(report)

    def _publish(self, report: Report) -> int:
        try:
            status = publish(report, Path(self._options.clawmem_report_dir))
        except CannotJudge as error:
            logging.error(error)
            status = NOT_JUDGED
        self._banner.announce(report)
        return status


def _count_as_failure(finding: str) -> None:
    """In locust's own statistics, which saw only a success."""
    events.request.fire(
        request_type="AUDIT",
        name=finding,
        response_time=None,
        response_length=0,
        exception="see the report",
        context={},
    )


def _add_options(parser: ArgumentParser) -> None:
    # Whoever reaches the web UI can start load, and whoever reaches the master is sent tokens.
    parser.set_defaults(web_host="127.0.0.1", master_bind_host="127.0.0.1")
    parser.set_defaults(
        num_users=workloads.USERS, spawn_rate=workloads.USERS, run_time=workloads.SECONDS
    )

    def add(flag: str, help: str, *, in_ui: bool = False, **details: Any) -> None:
        parser.add_argument(flag, help=help, include_in_web_ui=in_ui, **details)

    add(
        "--clawmem-workload",
        "What the agents do",
        in_ui=True,
        choices=list(workloads.CHOICES),
        default=workloads.MIX,
    )
    add("--clawmem-size", "Memories per account", in_ui=True, type=int, default=workloads.SIZE)
    add("--clawmem-pause", "Seconds between turns", in_ui=True, type=float, default=workloads.PAUSE)
    add("--clawmem-accounts", "Accounts that the agents share", type=int, metavar="N")
    add("--clawmem-budgets", "Budgets, in TOML", metavar="FILE")
    add("--clawmem-config", "Settings, in TOML", metavar="FILE")
    add("--clawmem-report-dir", "For the report", metavar="DIR", default=workloads.REPORT_DIR)
    add("--clawmem-keep", "Leave what the run created on the target", action="store_true")
    add(_ALLOW_REMOTE, "Load a host that is not loopback", action="store_true")
