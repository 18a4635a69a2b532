"""What every form of the report says, whatever it looks like."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from typing import get_args

from conformance.report.model import Outcome, Report, Requests, Result, Verdict
from conformance.report.verdict import counted

_MOST_NAMED = 12

HEADLINES: dict[Verdict, str] = {
    "conforms": "Conforms",
    "does-not-conform": "Does not conform",
    "could-not-judge": "Could not judge",
}


@dataclass(frozen=True)
class Row:
    area: str
    counts: Counter[Outcome]
    seconds: float


def outcomes_seen(results: list[Result]) -> list[Outcome]:
    seen = {result.outcome for result in results} | {"passed", "failed"}
    return [outcome for outcome in get_args(Outcome) if outcome in seen]


def area_rows(results: list[Result]) -> list[Row]:
    """A row for each area, and a last one for all."""
    groups = [(area, list(group)) for area, group in groupby(results, key=lambda r: r.area)]
    return [
        Row(area, Counter(r.outcome for r in group), round(sum(r.seconds for r in group), 1))
        for area, group in (*groups, ("all", results))
    ]


def cost_lines(report: Report) -> list[str]:
    """What the run sent and, if a quota ran out, what is left and when it can be run."""
    lines = [_requests_line(report.requests)] if report.requests else []
    left = [it for it in report.requirements if it.outcome == "skipped"]
    waits = [(it.id, finding) for it in left for finding in it.findings if finding.retry_at]
    if waits:
        ids = list(dict.fromkeys(id for id, _ in waits))
        callers = ", ".join(sorted({str(finding.quota_of) for _, finding in waits}))
        latest = max(finding.retry_at for _, finding in waits if finding.retry_at)
        when = (latest + timedelta(minutes=1)).strftime("%Y-%m-%d %H:%M UTC")
        named = ", ".join(ids[:_MOST_NAMED]) + (", ..." if ids[_MOST_NAMED:] else "")
        lines.append(
            f"Quota spent for {callers}: {counted(len(ids), 'requirement')} left ({named}). "
            f"From {when}, run: {report.rerun} --failed"
        )
    return lines


def _requests_line(requests: Requests) -> str:
    most = max(requests.by_account.values(), default=0)
    return (
        f"Sent {requests.total:,} requests: at most {most:,} from one account, "
        f"{requests.anonymous:,} anonymous and {requests.other_tokens:,} with other tokens."
    )


def reach_line(report: Report) -> str:
    reached = sum(report.operations.values())
    return f"{reached} of {len(report.operations)} REST operations answered with a 2xx."
