"""A run as the terminal shows it: live progress, then failures, areas and the verdict."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn
from rich.table import Table

from conformance.client.redaction import one_line
from conformance.report.failure import describe
from conformance.report.model import Cleanup, Report, Result, Verdict
from conformance.report.summary import (
    HEADLINES,
    area_rows,
    outcomes_seen,
    reach_line,
    worth_explaining,
)
from conformance.report.verdict import counted
from conformance.spec.catalogue import Requirement

_COLOURS: dict[Verdict, str] = {
    "conforms": "green",
    "does-not-conform": "red",
    "could-not-judge": "yellow",
}


def plain_console() -> Console:
    """Text from a backend must never be read as markup."""
    return Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


@contextmanager
def progress(console: Console, selected: list[Requirement]) -> Iterator[Callable[[Result], None]]:
    """A bar on a terminal; everywhere, a line for each failure and each finished area."""
    remaining = Counter(requirement.area for requirement in selected)
    passed: Counter[str] = Counter()
    total = remaining.copy()
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task("starting", total=len(selected))

    def advance(result: Result) -> None:
        area = result.area
        bar.update(task, advance=1, description=area)
        remaining[area] -= 1
        passed[area] += result.outcome == "passed"
        if result.outcome in ("failed", "error"):
            line = f"  {result.id} ({result.level}) {result.outcome}: {result.text}"
            console.print(line, style=_colour(result))
        if not remaining[area]:
            console.print(f"{area}: {passed[area]} of {total[area]} passed", style="dim")

    with bar:
        yield advance


def print_report(console: Console, report: Report) -> None:
    _print_failures(console, report)
    console.print(_areas(report.requirements))
    if report.complete and report.operations:
        console.print(reach_line(report))
    for line in (*_not_judged(report.requirements), *cleanup_lines(report.cleanup)):
        console.print(line)


def print_verdict(console: Console, report: Report) -> None:
    headline = HEADLINES[report.verdict]
    console.print(f"{headline}: {report.reason}", style=f"bold {_COLOURS[report.verdict]}")


def cleanup_lines(cleanup: Cleanup | None) -> list[str]:
    if cleanup is None:
        return []
    done = "skipped, as asked" if cleanup.kept else f"removed {counted(cleanup.removed, 'item')}"
    lines = [f"Clean-up: {done}. This run's names start with {cleanup.prefix}."]
    if cleanup.accounts or cleanup.orgs:
        accounts = counted(len(cleanup.accounts), "account")
        lines.append(f"  {accounts} and {counted(len(cleanup.orgs), 'organization')} remain.")
    if cleanup.left:
        lines.append(f"  Could not remove {one_line(', '.join(cleanup.left))}")
    return lines + [f"  Incomplete {problem}" for problem in cleanup.problems]


def _print_failures(console: Console, report: Report) -> None:
    for result in reversed(worth_explaining(report.requirements)):  # MUSTs nearest the prompt.
        first, *others = result.findings
        console.rule(f"{result.id} {result.outcome}", style=_colour(result), align="left")
        console.print(describe(result, first, report.rerun))
        if alike := sum(finding.outcome == first.outcome for finding in others):
            console.print(f"{counted(alike, 'more check')} ended so; report.json has them all.")
        console.print()


def _areas(results: list[Result]) -> Table:
    outcomes = outcomes_seen(results)
    table = Table("area", box=SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in (*outcomes, "seconds"):
        table.add_column(heading, justify="right")
    for row in area_rows(results):
        cells = [str(row.counts[outcome] or "-") for outcome in outcomes]
        table.add_row(row.area, *cells, str(row.seconds), style="bold" if row.area == "all" else "")
    return table


def _not_judged(results: list[Result]) -> list[str]:
    by_cause: dict[str, list[str]] = defaultdict(list)
    for result in results:
        if result.outcome in ("unsupported", "skipped", "blocked"):
            cause = result.findings[0].summary
            by_cause[f"{result.outcome.capitalize()} ({cause})"].append(result.id)
    return [f"{cause}: {one_line(', '.join(ids), 200)}" for cause, ids in by_cause.items()]


def _colour(result: Result) -> str:
    return "red" if result.level == "MUST" else "yellow"
