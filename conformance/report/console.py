"""A run as the terminal shows it: progress, then one screen that says what to fix next."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from conformance.client.expect import around_difference
from conformance.client.redaction import one_line
from conformance.report import clients
from conformance.report.causes import Cause, root_causes
from conformance.report.failure import describe, routes_in
from conformance.report.model import Cleanup, Finding, Report, Result, Verdict
from conformance.report.summary import HEADLINES, cost_lines
from conformance.report.verdict import counted
from conformance.spec.catalogue import Requirement

_COLOURS: dict[Verdict, str] = {
    "conforms": "green",
    "does-not-conform": "red",
    "could-not-judge": "yellow",
}
_CAUSES = 3
_REASONS_NOT_JUDGED = 2
_EXCHANGES = 6
_LINES_OF_A_VALUE = 6
_WIDTH = 100
_SECONDS_OF_SILENCE = 60


def plain_console() -> Console:
    """Text from a backend must never be read as markup."""
    return Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


@contextmanager
def progress(console: Console, selected: list[Requirement]) -> Iterator[Callable[[Result], None]]:
    """A bar on a terminal. Elsewhere a line a minute, since some CI systems end a silent job."""
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task("starting", total=len(selected))
    outcomes: list[str] = []
    last_word = time.monotonic()

    def advance(result: Result) -> None:
        nonlocal last_word
        outcomes.append(result.outcome)
        state = f"{result.area}, {outcomes.count('failed')} failed"
        bar.update(task, advance=1, description=state)
        if not console.is_terminal and time.monotonic() > last_word + _SECONDS_OF_SILENCE:
            console.print(f"{len(outcomes)} of {len(selected)} judged: {state}")
            last_word = time.monotonic()

    with bar:
        yield advance


def print_report(console: Console, report: Report, report_dir: Path) -> None:
    causes = root_causes(report.requirements)
    if len(causes) == 1:
        seen_in, finding = causes[0].seen_in, _abridged(causes[0].finding)
        console.print(describe(seen_in, finding, report.rerun, report_dir) + "\n")
    elif causes:
        _print_causes(console, causes, report_dir)
    lines = _not_judged(report.requirements, blocked_too=len(causes) == 1)
    if report.carried_over:
        lines.append(f"{counted(report.carried_over, 'result')} carried over from the last report.")
    lines += [*clients.lines(report.works_with, report.clients), *cost_lines(report)]
    lines += _cleanup_in_short(report.cleanup)
    lines.append(f"Report: {report_dir / 'report.html'} ({report.seconds} s, seed {report.seed})")
    console.print("\n".join(lines))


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


def _cleanup_in_short(cleanup: Cleanup | None) -> list[str]:
    """What was done, and the first thing that went wrong."""
    lines = cleanup_lines(cleanup)
    troubles = [line for line in lines[1:] if not line.endswith(" remain.")]
    return [*lines[:1], *map(_fitted, troubles[:1])]


def _print_causes(console: Console, causes: list[Cause], report_dir: Path) -> None:
    shown = causes[:_CAUSES]
    console.print(f"Fix first ({len(shown)} of {len(causes)} causes):", style="bold")
    for cause in shown:
        it = cause.requirement
        unblocks = f", unblocks {len(cause.others)}" if cause.others else ""
        heading = _fitted(f"{it.id} ({it.level}{unblocks}): {it.text}")
        console.print(heading, style="red" if it.level == "MUST" else "yellow")
        console.print("\n".join(_what_happened(cause.finding)))
    if script := next(filter(None, (cause.finding.replay for cause in shown)), None):
        console.print(f"Replay one with `sh {report_dir / script} URL`; rerun all with --failed.")


def _what_happened(finding: Finding) -> list[str]:
    if not finding.expected:  # A fault in the suite, whose last line names it.
        return [_fitted("  " + finding.reason.strip().rpartition("\n")[2])]
    route = "".join(f"{it}: " for it in routes_in(finding)[:1])
    whole = one_line(f"  {route}expected {finding.expected}, got {finding.got}")
    if len(whole) <= _WIDTH:
        return [whole]
    subject, to_be, wanted = finding.expected.partition(" to be ")
    wanted, got = around_difference(wanted, finding.got, _WIDTH // 3)
    if not wanted.startswith("..."):
        wanted, got = finding.expected.removeprefix(subject + to_be), finding.got
    return [_fitted(f"  {route}expected {subject}{to_be}{wanted}"), _fitted(f"  got {got}")]


def _fitted(text: str) -> str:
    text = one_line(text, _WIDTH + 1)
    return text if len(text) <= _WIDTH else f"{text[: _WIDTH - 3]}..."


def _abridged(finding: Finding) -> Finding:
    """Only the exchanges nearest to the culprit, and the start of a long list of faults."""
    if finding.culprit is None:
        return finding
    first = max(0, finding.culprit + 1 - _EXCHANGES)
    got = finding.got.split("\n")
    if rest := got[_LINES_OF_A_VALUE:]:
        got[_LINES_OF_A_VALUE:] = [f"and {counted(len(rest), 'more line')}, in the report"]
    return replace(
        finding,
        got="\n".join(got),
        transcript=finding.transcript[first : finding.culprit + 1],
        culprit=finding.culprit - first,
        omitted=finding.omitted + first,
    )


def _not_judged(results: list[Result], *, blocked_too: bool) -> list[str]:
    """The commonest reasons. What is skipped may decide the verdict, so that comes first."""
    by_reason: dict[tuple[str, str], list[str]] = defaultdict(list)
    order = ["skipped", *["blocked"] * blocked_too, "unsupported"]
    for result in results:
        if result.outcome in order:
            by_reason[result.outcome, result.findings[0].summary].append(result.id)
    ranked = sorted(by_reason.items(), key=lambda it: (order.index(it[0][0]), -len(it[1])))
    lines = [
        f"{outcome.capitalize()} ({reason}): {', '.join(ids[:2])}"
        + f" and {len(ids) - 2} more" * (len(ids) > 2)
        for (outcome, reason), ids in ranked[:_REASONS_NOT_JUDGED]
    ]
    if rest := sum(len(ids) for _, ids in ranked[_REASONS_NOT_JUDGED:]):
        lines[-1] += f"; {rest} for other reasons"
    return lines
