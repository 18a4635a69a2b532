"""`clawmem-conformance run`"""

import signal
import sys
from pathlib import Path
from typing import NoReturn

import click

from conformance.cli import options
from conformance.errors import CannotJudge
from conformance.report.baseline import load_baseline, write_baseline
from conformance.report.console import plain_console, print_report, print_verdict, progress
from conformance.report.failure import option_in
from conformance.report.files import read_report, write_report
from conformance.report.folding import check_same_backend, folded, left_to_do
from conformance.report.model import EXIT_STATUS, Report
from conformance.runner import execute
from conformance.spec.catalogue import Strength
from conformance.spec.selection import Depth, Profile, Selection
from conformance.world.session import Session

_REQUIREMENTS_WORTH_MORE_JOBS = 100


@click.command()
@options.target
@options.client
@options.depth
@options.area
@click.option("--requirement", "ids", multiple=True, metavar="ID", help="Repeatable; see `list`.")
@options.level
@options.profile
@click.option("--failed", is_flag=True, help="Rerun what did not pass in the last report.")
@click.option("--strict", is_flag=True, help="Exit 1 for a failed SHOULD too.")
@click.option("--fail-fast", is_flag=True, help="Stop at the first failed MUST.")
@click.option("--seed", type=int, metavar="N", help="Repeat a run's generated data.")
@click.option("--keep", is_flag=True, help="Leave what the run created on the target.")
@click.option(
    "--jobs",
    type=click.IntRange(1, 32),
    metavar="N",
    help="Checks at a time.  [default: 3, or 1 for a short run]",
)
@options.token
@options.config
@click.option("--baseline", type=Path, metavar="FILE", help="Known failures, in TOML.")
@click.option(
    "--write-baseline",
    "new_baseline",
    type=Path,
    metavar="FILE",
    help="Create or update a baseline from this run.",
)
@options.wait
@options.report_dir
def run(
    target: str | None,
    clients: tuple[str, ...],
    depth: Depth,
    areas: tuple[str, ...],
    ids: tuple[str, ...],
    levels: tuple[Strength, ...],
    profile: Profile,
    failed: bool,
    strict: bool,
    fail_fast: bool,
    seed: int | None,
    keep: bool,
    jobs: int | None,
    tokens: tuple[str, ...],
    config: Path | None,
    baseline: Path | None,
    new_baseline: Path | None,
    wait: int,
    report_dir: Path,
) -> None:
    """Judge a backend; without --target, the reference server.

    Exits 0 if it conforms, 1 if a MUST failed, and 2 if it could not be judged.
    With --client, that is the verdict for the client.
    """
    selection = Selection(depth, profile, areas, ids, clients, levels)
    if last := read_report(report_dir) if failed else None:
        left = left_to_do(last, selection)
        if left is None:
            click.echo("Nothing to rerun: all that is selected passed in the last report.")
            print_verdict(plain_console(), last)
            sys.exit(EXIT_STATUS[last.verdict])
        selection, strict = left, strict or last.strict
        seed = last.seed if seed is None else seed
        if target is None and config is None:
            earlier = option_in(last.rerun, "--config")
            target, config = last.target, Path(earlier) if earlier else None
    selected = selection.requirements()
    session = Session.configured(selection, file=config, target=target, tokens=tokens, seed=seed)
    if last:
        check_same_backend(last, session.settings.target)
    session.keep, session.fail_fast = keep, fail_fast
    session.baseline, session.wait = load_baseline(baseline), wait
    if new_baseline and new_baseline.exists():
        load_baseline(new_baseline)  # Refuse now, and not after the run, to overwrite another file.
    # Some checks wait for the clock, so a third job pays even on two cores.
    jobs = jobs or (3 if len(selected) >= _REQUIREMENTS_WORTH_MORE_JOBS else 1)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # A cancelled CI job cleans up too.

    with progress(plain_console(), selected) as advance:
        report = execute(session, jobs, advance, strict=strict, report_dir=report_dir)
    if last and not _has_started(report):  # The last report still says what is left to do.
        raise CannotJudge(report.reason)
    conclude(folded(last, report) if last else report, report_dir, new_baseline)


def conclude(report: Report, report_dir: Path, new_baseline: Path | None = None) -> NoReturn:
    """Show and write the report, and exit with its verdict."""
    if not _has_started(report):
        write_report(report, report_dir)
        raise CannotJudge(report.reason)
    console = plain_console()
    print_report(console, report, report_dir)
    write_report(report, report_dir)
    if new_baseline:
        write_baseline(new_baseline, report.requirements)
        console.print(f"Baseline: {new_baseline}. Give each new entry its real reason.")
    print_verdict(console, report)
    sys.exit(EXIT_STATUS[report.verdict])


def _has_started(report: Report) -> bool:
    return any(result.outcome != "skipped" or result.checks for result in report.requirements)
