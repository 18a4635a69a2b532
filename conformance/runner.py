"""Carries out a run in a pytest that nothing of the user's folder or environment reaches."""

import os
import time
from collections.abc import Callable
from contextlib import chdir
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from unittest.mock import patch

import pytest
from msgspec.structs import replace
from platformdirs import user_cache_dir

from conformance.client.redaction import visible
from conformance.errors import CannotJudge
from conformance.plugin.controller import Controller
from conformance.replay.script import write_replays
from conformance.report.clients import works_with
from conformance.report.deciding import decide
from conformance.report.model import Report, Result
from conformance.report.tally import Tally
from conformance.spec.selection import Selection
from conformance.world.run import Run
from conformance.world.session import Session

_ISOLATION = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
# Hypothesis takes seconds to work out its tables of Unicode, so runs share them.
_CACHE = {"HYPOTHESIS_STORAGE_DIRECTORY": user_cache_dir("clawmem-conformance")}
_UNUSED_PLUGINS = (
    *("terminal", "cacheprovider", "faulthandler", "logging", "junitxml", "stepwise"),
    "unraisableexception",
)


def execute(
    session: Session,
    jobs: int,
    on_result: Callable[[Result], None],
    *,
    strict: bool = False,
    report_dir: Path | None = None,  # Where the replay scripts go, if any are wanted.
    at_the_end: Callable[[Run], None] = lambda _: None,
) -> Report:
    scripts: dict[str, str] = {}

    def work(run: Run, tally: Tally) -> None:
        if _pytest(run, jobs, Controller(run, tally, on_result)) == pytest.ExitCode.INTERRUPTED:
            raise KeyboardInterrupt
        if report_dir:
            scripts.update(write_replays(run, tally.results(), report_dir))
        at_the_end(run)

    report = reported(session, work, strict=strict)
    for result in (result for result in report.requirements if result.id in scripts):
        result.findings[0] = replace(result.findings[0], replay=scripts[result.id])
    return report


def reported(session: Session, work: Callable[[Run, Tally], None], strict: bool = False) -> Report:
    """Always returns a report, so that a stale one never stands for a run that broke off."""
    started_at, started = datetime.now(UTC), time.monotonic()
    tally = Tally(session.selection.requirements(), session.baseline)
    cut_short = None
    try:
        with session.open() as run:
            work(run, tally)
    except CannotJudge as error:
        cut_short = visible(str(error))
    except KeyboardInterrupt:
        cut_short = "the run was interrupted"
    if tally.faults:
        cut_short = f"a fault in the suite:\n{tally.faults[0]}"
    results = tally.results()
    verdict, reason = decide(results, cut_short, session.selection.clients, strict)
    return Report(
        verdict=verdict,
        reason=reason,
        version=version("clawmem-conformance"),
        target=session.settings.target,
        profile=session.selection.profile,
        depth=session.selection.depth,
        complete=len(results) == len(Selection(profile=session.selection.profile).requirements()),
        seed=session.seed,
        started_at=started_at.replace(microsecond=0),
        seconds=round(time.monotonic() - started, 1),
        rerun=session.rerun,
        capabilities=session.capabilities,
        operations=session.operations,
        requirements=results,
        cleanup=session.cleanup,
        requests=session.requests,
        clients=session.selection.clients,
        strict=strict,
        cut_short=cut_short,
        works_with=works_with(results),
    )


def _pytest(run: Run, jobs: int, controller: Controller) -> int:
    settings = Path(run.folder, "pytest.ini")
    settings.write_text("[pytest]\n")
    arguments = ["-c", str(settings), "--noconftest", "--assert=plain", "--capture=no"]
    arguments += [f"-pno:{name}" for name in _UNUSED_PLUGINS]
    arguments += ["-pclawmem_conformance", "--clawmem", "--continue-on-collection-errors"]
    if jobs > 1:
        arguments += ["-pxdist.plugin", f"--numprocesses={jobs}", "--dist=worksteal"]
    with chdir(run.folder), patch.dict(os.environ, _ISOLATION | _CACHE):
        return pytest.main(arguments, plugins=[controller])
