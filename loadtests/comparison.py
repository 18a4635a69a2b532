"""Compares two load reports for `diff`, allowing for noise.

Chance within a run is allowed for by confidence intervals, and the drift of a machine between
runs, which no one run can show, by a margin between those intervals.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import click
import msgspec

from conformance.client.redaction import one_line
from conformance.errors import CannotJudge
from loadtests.report.model import Estimate, Ramp, Report, Step

DRIFT = 1.5
DRIFT_MS = 5


@dataclass(frozen=True)
class Change:
    worse: bool
    text: str


def compare(old_document: dict[str, Any], new_document: dict[str, Any]) -> bool:
    """Prints what changed, and returns whether anything got worse."""
    old, new = (msgspec.convert(document, Report) for document in (old_document, new_document))
    found = changes(old, new)
    for heading, worse in (("Regressions", True), ("Improvements", False)):
        if group := [change for change in found if change.worse == worse]:
            click.echo(f"{heading} ({len(group)})")
            for change in group:
                click.echo(one_line(f"  {change.text}"))
            click.echo()
    if not found:
        click.echo("Nothing changed beyond noise.")
    click.echo(f"Verdict: {old.verdict} -> {new.verdict}")
    return any(change.worse for change in found)


def changes(old: Report, new: Report) -> list[Change]:
    found = list(_correctness(old, new))
    try:
        return [*found, *_speed(old, new)]
    except CannotJudge:
        if any(change.worse for change in found):  # A loss counts, whatever the load was.
            return found
        raise


def _correctness(old: Report, new: Report) -> Iterator[Change]:
    if old.audit and new.audit:
        for what, before, after in (
            ("writes lost or doubled", old.audit.anomalies.count, new.audit.anomalies.count),
            ("wrong answers", old.audit.wrong_answers.count, new.audit.wrong_answers.count),
            ("leaks", old.audit.leaks.count, new.audit.leaks.count),
        ):
            if bool(before) != bool(after):
                yield Change(bool(after), f"{what}: {before} -> {after}")


def _speed(old: Report, new: Report) -> Iterator[Change]:
    before, after = _sound_step("old", old), _sound_step("new", new)
    if _load(old) != _load(new):
        raise CannotJudge(one_line(f"the loads differ: {_load(old)}, and {_load(new)}"))
    if old.ramp and new.ramp:
        yield from _capacity(old.ramp, new.ramp)
    else:
        yield from _figures(before, after)


def _sound_step(which: str, report: Report) -> Step:
    step = report.deciding_step
    if step is None or step.doubts:
        why = step.doubts[0] if step else report.reason
        raise CannotJudge(one_line(f"the {which} report's figures cannot be compared: {why}"))
    return step


def _load(report: Report) -> str:
    traffic = report.traffic
    agents = f"a ramp to {report.ramp.ceiling}" if report.ramp else f"{report.agents} users"
    agents += f" on {traffic.accounts} accounts" if traffic.accounts else ""
    return f"{traffic.workload} with {agents}, size {traffic.size} and pause {traffic.pause:g}"


def _capacity(old: Ramp, new: Ramp) -> Iterator[Change]:
    """The true capacity lies between the step sustained and the step breached."""
    before, after = (
        Estimate(ramp.sustained, ramp.sustained, ramp.breached and ramp.breached - 1)
        for ramp in (old, new)
    )
    yield from _moved("agents sustained", before, after, more_is_worse=False)


def _figures(old: Step, new: Step) -> Iterator[Change]:
    before, after = old.total, new.total
    yield from _moved("throughput", before.throughput, after.throughput, more_is_worse=False)
    yield from _moved("error rate", before.error_rate, after.error_rate)
    shared = [name for name in old.operations if name in new.operations]
    pairs = {name: (old.operations[name], new.operations[name]) for name in shared}
    for name, (before, after) in {"all": (old.total, new.total), **pairs}.items():
        for label, was in before.latencies.items():
            if now := after.latencies.get(label):
                yield from _moved(f"{label} of {name}, ms", was, now, DRIFT_MS)


def _moved(
    what: str, old: Estimate, new: Estimate, slack: float = 0, *, more_is_worse: bool = True
) -> Iterator[Change]:
    def is_above(upper: Estimate, lower: Estimate) -> bool:
        return lower.high is not None and upper.low > lower.high * DRIFT + slack

    if (rose := is_above(new, old)) or is_above(old, new):
        yield Change(rose == more_is_worse, f"{what}: {old.value:,g} -> {new.value:,g}")
