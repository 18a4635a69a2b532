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

    @property
    def latencies(self) -> dict[str, Estimate]:
        """Empty if nothing was served."""
        named = {"p50": self.p50_ms, "p95": self.p95_ms, "p99": self.p99_ms}
        return {label: estimate for label, estimate in named.items() if estimate}

    def over(self, limits: dict[str, float]) -> dict[str, float]:
        """The latencies that exceed their limits."""
        values = {label: estimate.value for label, estimate in self.latencies.items()}
        return {label: ms for label, ms in values.items() if ms > limits.get(label, ms)}


class Moment(msgspec.Struct, frozen=True):
    """The requests that began in the slice of time up to `at`. Counts are per second."""

    at: float
    served: float
    failed: float
    rate_limited: float
    p50_ms: float | None
    p95_ms: float | None
    p99_ms: float | None

    @property
    def latencies(self) -> dict[str, float | None]:
        return {"p50": self.p50_ms, "p95": self.p95_ms, "p99": self.p99_ms}


class SearchLag(msgspec.Struct, frozen=True):
    """From the acknowledgement of a memory to the start of the first search that found it."""

    writes: int
    p50_ms: float
    p95_ms: float
    longest_ms: float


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
    violations: list[str] = []  # What no budget excuses: wrong answers, leaks and lost writes.
    timelines: dict[str, list[Moment]] = {}  # By operation.
    search_lag: SearchLag | None = None


class Ramp(msgspec.Struct, frozen=True):
    """Numbers of agents."""

    ceiling: int
    sustained: int
    breached: int | None
    doubted: int | None
    ended_by: list[str] = []  # What was wrong with the step doubted, or else the step breached.

    def __str__(self) -> str:
        held = "No step held."
        if self.sustained:
            held = f"The highest step that held is {counted(self.sustained, 'agent')}."
        why = first_few(self.ended_by)
        if self.doubted is not None:
            return f"{held} The step of {self.doubted} could not be judged: {why}."
        if self.breached is not None:
            return f"{held} The step of {self.breached} failed: {why}."
        return f"{held} --users let it try no more."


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
    right_answers: int = 0
    wrong_answers: Findings = msgspec.field(default_factory=lambda: Findings.of([]))
    revocations: int = 0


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
        return self.step_of(self.agents)

    def step_of(self, agents: int | None) -> Step | None:
        return next((step for step in self.stages if step.agents == agents), None)


def first_few(reasons: list[str], most: int = 3) -> str:
    more = f"; and {len(reasons) - most} more" if reasons[most:] else ""
    return "; ".join(reasons[:most]) + more
