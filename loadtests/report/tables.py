"""What the terminal and the page both show."""

from dataclasses import dataclass

from conformance.report.verdict import counted
from loadtests.report.model import Figures, Report, Step, Verdict

HEADLINES: dict[Verdict, str] = {
    "passed": "Passed",
    "failed": "Failed",
    "could-not-judge": "Could not judge",
}
_FIGURES = ("served", "failed", "rate limited", "per s", "p50 ms", "p95 ms", "p99 ms")


@dataclass(frozen=True)
class Cell:
    text: str
    is_bad: bool = False


@dataclass(frozen=True)
class Table:
    headings: tuple[str, ...]
    rows: list[list[Cell]]


def operations_table(report: Report, step: Step) -> Table:
    rows = []
    for name, figures in step.operations.items():
        budget = report.budgets.operations[name]
        limits = Cell(f"{budget.p95_ms:g} / {budget.p99_ms:g}")
        rows.append([Cell(name), *_cells(figures, budget.limits), limits])
    total = [Cell("all"), *_cells(step.total, {}), Cell("")]
    return Table(("operation", *_FIGURES, "budget"), [*rows, total])


def ramp_table(report: Report) -> Table:
    rows = [
        [
            Cell(str(step.agents)),
            *_cells(step.total, {}),
            Cell(HEADLINES[step.verdict].lower(), step.verdict == "failed"),
        ]
        for step in sorted(report.stages, key=lambda step: step.agents)
    ]
    return Table(("agents", *_FIGURES, "step"), rows)


def _cells(figures: Figures, limits: dict[str, float]) -> list[Cell]:
    over = figures.over(limits)
    latencies = [Cell(f"{it.value:,.1f}", label in over) for label, it in figures.latencies.items()]
    return [
        Cell(f"{figures.served:,}"),
        Cell(f"{figures.failed:,}", bool(figures.failed)),
        Cell(f"{figures.rate_limited:,}"),
        Cell(f"{figures.throughput.value:,.1f}"),
        *(latencies or [Cell("-")] * 3),
    ]


def steps_shown(report: Report) -> list[Step]:
    """The step that the verdict is about and, in a ramp, the one that ended it."""
    ending = report.ramp.doubted or report.ramp.breached if report.ramp else None
    return [
        step
        for agents in dict.fromkeys((report.agents, ending))
        if (step := report.step_of(agents))
    ]


def troubles(report: Report) -> list[str]:
    """Everything that the verdict's one line has no room for."""
    lines = []
    if audit := report.audit:
        for label, findings in (
            ("Leak", audit.leaks),
            ("Wrong answer", audit.wrong_answers),
            ("Lost or doubled", audit.anomalies),
            ("Not audited", audit.unread),
        ):
            lines += [f"{label}: {example}" for example in findings.examples]
    for step in report.stages:
        when = f" with {counted(step.agents, 'agent')}" if report.ramp else ""
        lines += [f"Wrong{when}: {violation}" for violation in step.violations if report.ramp]
        lines += [f"Over budget{when}: {breach}" for breach in step.breaches]
        lines += [f"In doubt{when}: {doubt}" for doubt in step.doubts]
        lines += [
            f"Failed{when}: {name}, {counted(count, 'time')}: {problem}"
            for name, figures in step.operations.items()
            for problem, count in figures.problems.items()
        ]
    return lines


def remarks(report: Report) -> list[str]:
    lines = []
    if audit := report.audit:
        lines.append(
            f"Audit: {counted(audit.writes, 'write')} checked, {audit.anomalies.count} lost or "
            f"doubled; {counted(audit.right_answers, 'answer')} right, "
            f"{audit.wrong_answers.count} wrong; {counted(audit.probes, 'isolation probe')} and "
            f"{counted(audit.revocations, 'revocation')}, {counted(audit.leaks.count, 'leak')}."
        )
    if step := report.deciding_step:
        if lag := step.search_lag:
            lines.append(
                f"A memory became searchable after {lag.p50_ms:,g} ms at p50, {lag.p95_ms:,g} ms "
                f"at p95 and {lag.longest_ms:,g} ms at most ({lag.writes:,} watched)."
            )
        if untried := [name for name in report.budgets.operations if name not in step.operations]:
            lines.append(f"Not reached in this run: {', '.join(untried)}.")
        lines += [
            f"Generator: {effort.cpu:.0%} of a core, timers {effort.lag_ms:g} ms late."
            for effort in step.generators
        ]
    return lines
