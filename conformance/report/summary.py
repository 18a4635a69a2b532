"""What every form of the report says, whatever it looks like."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from typing import get_args

from conformance.report.model import Outcome, Report, Result, Verdict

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


def reach_line(report: Report) -> str:
    reached = sum(report.operations.values())
    return f"{reached} of {len(report.operations)} REST operations answered with a 2xx."


def worth_explaining(results: list[Result]) -> list[Result]:
    """Failures and our errors, MUSTs first, and one example for each blocker that is news."""
    explained = {result.id for result in results if result.outcome == "failed"}
    chosen = []
    for result in sorted(results, key=lambda result: result.level != "MUST"):
        if result.outcome in ("failed", "error"):
            chosen.append(result)
        elif result.outcome == "blocked" and result.findings[0].blocked_by not in explained:
            explained.add(result.findings[0].blocked_by or "")
            chosen.append(result)
    return chosen
