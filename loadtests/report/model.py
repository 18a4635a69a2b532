"""The report, as `report.json` holds it."""

from datetime import datetime
from typing import Literal

import msgspec

from conformance.client.redaction import one_line
from conformance.report.model import FORMAT, Cleanup
from conformance.report.verdict import counted
from loadtests.budgets import Budgets
from loadtests.journal import Effort
from loadtests.plan import Traffic

Verdict = Literal["passed", "failed", "could-not-judge"]
_MOST_EXAMPLES = 20


class Estimate(msgspec.Struct, frozen=True):
    """A figure and its 99% confidence interval. Too few samples leave that open at the top."""

    value: float
    low: float
    high: float | None


class Figures(msgspec.Struct, frozen=True):
    served: int
    failed: int
    rate_limited: int
    throughput: Estimate
    error_rate: Estimate
    p50_ms: Estimate | None
    p95_ms: Estimate | None
    p99_ms: Estimate | None
    problems: dict[str, int]  # The commonest causes of failure.

    @property
    def requests(self) -> int:
        return self.served + self.failed + self.rate_limited


class Moment(msgspec.Struct, frozen=True):
    """The requests that began in the slice of time up to `at`. Counts are per second."""

    at: float
    served: float
    failed: float
    rate_limited: float
    p50_ms: float | None
    p95_ms: float | None
    p99_ms: float | None


class Step(msgspec.Struct, frozen=True):
    """A spell of load with one number of agents."""

    agents: int
    seconds: float
    verdict: Verdict
    breaches: list[str]
    doubts: list[str]
    saturated: bool
    generators: list[Effort]
    total: Figures
    operations: dict[str, Figures]
    timeline: list[Moment]


class Ramp(msgspec.Struct, frozen=True):
    """Numbers of agents."""

    ceiling: int
    sustained: int
    breached: int | None
    doubted: int | None

    def __str__(self) -> str:
        agents = counted(self.sustained, "agent")
        if self.doubted:
            return f"Sustains at least {agents}; the step of {self.doubted} could not be judged."
        if self.breached:
            return f"Sustains {agents} within budget, and not {self.breached}."
        return f"Sustains {agents} within budget, the most that --users let it try."


class Findings(msgspec.Struct, frozen=True):
    count: int
    examples: list[str]

    @classmethod
    def of(cls, findings: list[str]) -> "Findings":
        distinct = list(dict.fromkeys(findings))
        return cls(len(findings), [one_line(finding) for finding in distinct[:_MOST_EXAMPLES]])


class Audit(msgspec.Struct, frozen=True):
    writes: int
    probes: int
    anomalies: Findings
    leaks: Findings
    unread: Findings


class Report(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    kind: Literal["load"] = "load"
    verdict: Verdict
    reason: str
    version: str
    target: str | None  # None for the reference server that the run started.
    traffic: Traffic
    seed: int
    started_at: datetime
    budgets: Budgets
    agents: int | None  # Of the step that the verdict is about.
    ramp: Ramp | None
    stages: list[Step]
    audit: Audit | None
    cleanup: Cleanup | None

    @property
    def deciding_step(self) -> Step | None:
        return next((step for step in self.stages if step.agents == self.agents), None)
