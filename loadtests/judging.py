"""The verdicts on a step and on a run. A pass must be shown; it is never the default."""

from collections import defaultdict
from collections.abc import Iterator

from conformance.report.verdict import counted
from loadtests.budgets import Budgets
from loadtests.figures import search_lag, summarize, timeline
from loadtests.journal import Effort, Journal, Sample
from loadtests.report.model import Audit, Figures, Moment, Step, Verdict, first_few
from loadtests.workloads import PROBE

BUSIEST_CPU = 0.9
LONGEST_LAG_MS = 100
MOST_RATE_LIMITED = 0.01

Timelines = dict[str, list[Moment]]  # By operation.


def judge_step(journal: Journal, budgets: Budgets, failed_writes: int = 0) -> Step:
    """`failed_writes` is what the audit holds against this step."""
    last_request = max((sample.at for sample in journal.samples), default=0)
    # If every worker was lost, none has said how long the load lasted.
    seconds = max((effort.seconds for effort in journal.efforts), default=last_request)
    by_operation: dict[str, list[Sample]] = defaultdict(list)
    for sample in journal.samples:
        by_operation[sample.operation].append(sample)
    operations = {
        name: summarize(by_operation[name], seconds)
        for name in budgets.operations
        if name in by_operation
    }
    total = summarize(journal.samples, seconds)
    timelines = {name: timeline(by_operation[name], seconds) for name in operations}

    saturation = _saturation(journal.efforts)
    doubts = [*dict.fromkeys(journal.gaps), *saturation, *_rate_limiting(total)]
    if not operations.keys() - {PROBE}:
        doubts.append("the workload made no request")
    # Whatever held the load back also lowered the throughput, and a busy generator adds latency.
    breaches = [
        *_too_many_errors(total, operations, timelines, budgets),
        *(() if saturation else _too_slow(operations, timelines, budgets)),
        *(() if doubts else _too_few_served(total, budgets)),
    ]
    doubts += [
        f"{name} has a budget and was never served"
        for name, budget in budgets.operations.items()
        if budget.required and not (name in operations and operations[name].served)
    ]
    violations = _violations(len(journal.leaks), len(journal.wrong_answers))
    if failed_writes:
        violations.append(f"{counted(failed_writes, 'write')} failed the audit")
    return Step(
        agents=journal.agents,
        seconds=round(seconds, 1),
        verdict="failed" if breaches or violations else "could-not-judge" if doubts else "passed",
        breaches=breaches,
        doubts=doubts,
        saturated=bool(saturation),
        generators=journal.efforts,
        total=total,
        operations=operations,
        timeline=timeline(journal.samples, seconds),
        violations=violations,
        timelines=timelines,
        search_lag=search_lag(journal.search_lags_ms),
    )


def _violations(leaks: int, wrong_answers: int) -> list[str]:
    found = [f"{counted(leaks, 'leak')} of private memory"] if leaks else []
    return found + ([counted(wrong_answers, "wrong answer")] if wrong_answers else [])


def _saturation(efforts: list[Effort]) -> list[str]:
    return [
        f"the generator was saturated ({effort.cpu:.0%} of a core, timers {effort.lag_ms:.0f} ms "
        "late), so the figures measure it and not the backend; add --processes or machines"
        for effort in efforts
        if effort.cpu >= BUSIEST_CPU or effort.lag_ms >= LONGEST_LAG_MS
    ][:1]


def _rate_limiting(total: Figures) -> Iterator[str]:
    if total.rate_limited > MOST_RATE_LIMITED * total.requests:
        yield (
            f"{total.rate_limited} of {total.requests} requests were rate limited, so the figures "
            "measure the limit and not the backend"
        )


def _too_many_errors(
    total: Figures, operations: dict[str, Figures], timelines: Timelines, budgets: Budgets
) -> Iterator[str]:
    if total.error_rate.value > budgets.error_rate:
        name = max(operations, key=lambda name: operations[name].failed)
        first = next(moment.at for moment in timelines[name] if moment.failed)
        yield (
            f"the error rate is {total.error_rate.value:.2%}, over {budgets.error_rate:.2%} "
            f"(most in {name}, first by {first:g} s)"
        )


def _too_slow(
    operations: dict[str, Figures], timelines: Timelines, budgets: Budgets
) -> Iterator[str]:
    for name, figures in operations.items():
        limits = budgets.operations[name].limits
        for label, ms in figures.over(limits).items():
            limit = limits[label]
            # Some slice of time must be over the limit, if the whole is.
            first = next(it.at for it in timelines[name] if (it.latencies[label] or 0) > limit)
            yield f"{label} of {name} is {ms:,.1f} ms, over {limit:,g} ms (first by {first:g} s)"


def _too_few_served(total: Figures, budgets: Budgets) -> Iterator[str]:
    if total.throughput.value < budgets.throughput:
        yield f"throughput is {total.throughput.value:,.1f}/s, under {budgets.throughput:,g}/s"


def judge_run(step: Step, audit: Audit) -> tuple[Verdict, str]:
    """The verdict, and a line that says why. A failure outranks a doubt."""
    failures = _violations(audit.leaks.count, audit.wrong_answers.count)
    if audit.anomalies.count:
        failures.append(f"{counted(audit.anomalies.count, 'write')} lost or doubled")
    if failures := failures + step.breaches:
        return "failed", first_few(failures)
    doubts = list(step.doubts)
    if audit.unread.count:
        doubts.append(f"the audit could not read {audit.unread.examples[0]}")
    if not audit.probes:
        doubts.append("no isolation probe was answered")
    if "access-grant" in step.operations and not audit.revocations:
        doubts.append("no revocation could be checked")
    if doubts:
        return "could-not-judge", first_few(doubts)
    return "passed", (
        f"{counted(step.agents, 'agent')} within budget, "
        f"{counted(audit.writes, 'write')} accounted for, no wrong answer, no leak"
    )
