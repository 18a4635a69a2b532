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
from loadtests.load_test import LoadTest, refuse_remote
from loadtests.plan import Plan, Traffic
from loadtests.report.publishing import publish

_ALLOW_REMOTE = "--clawmem-allow-remote"


class Standalone:
    def __init__(self) -> None:
        self._stack = ExitStack()
        events.init_command_line_parser.add_listener(_add_options)
        events.init.add_listener(self._on_init)

    def _on_init(self, environment: Any, **_: object) -> None:
        # Only the command line may allow it: a post to the web UI can rewrite any option.
        self._allows_remote = environment.parsed_options.clawmem_allow_remote
        logging.getLogger("httpx").setLevel(logging.WARNING)

    def begin(self, environment: Environment) -> Plan:
        options: Any = environment.parsed_options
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
        self._trial = LoadTest(
            session,
            Traffic.checked(options.clawmem_workload, options.clawmem_size, options.clawmem_pause),
            Path(options.clawmem_budgets) if options.clawmem_budgets else None,
        )
        try:
            return self._stack.enter_context(self._trial.open())
        except CannotJudge as error:
            publish(self._trial.report(str(error)), Path(options.clawmem_report_dir))
            raise

    def end(self, environment: Environment, journal: Journal | None) -> None:
        options: Any = environment.parsed_options
        with self._stack:
            if journal:
                self._trial.record(journal)
                self._trial.audit()
        try:
            status = publish(self._trial.report(), Path(options.clawmem_report_dir))
        except CannotJudge as error:
            logging.error(error)
        else:
            environment.process_exit_code = status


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
    add("--clawmem-budgets", "Budgets, in TOML", metavar="FILE")
    add("--clawmem-config", "Settings, in TOML", metavar="FILE")
    add("--clawmem-report-dir", "For the report", metavar="DIR", default=workloads.REPORT_DIR)
    add("--clawmem-keep", "Leave what the run created on the target", action="store_true")
    add(_ALLOW_REMOTE, "Load a host that is not loopback", action="store_true")
