"""Folds the endings of checks into one outcome per requirement."""

from collections.abc import Container
from typing import Any

import msgspec

from conformance.report.model import Finding, Outcome, Result
from conformance.spec.catalogue import Requirement

# The first of these that any check shows is the requirement's outcome, except that an
# unsupported check counts only if no other passed.
_PRECEDENCE: tuple[Outcome, ...] = ("failed", "error", "blocked", "skipped", "unsupported")


class Phase(msgspec.Struct):
    """The set-up, call or teardown of one check."""

    check: str
    name: str
    seconds: float
    finding: Finding | None
    measurements: dict[str, Any] = {}


def is_known(id: str, finding: Finding, baseline: Container[str]) -> bool:
    """Being blocked is excused only by a blocker that is itself a known failure."""
    excusable = finding.outcome == "failed" or finding.blocked_by in baseline
    return id in baseline and excusable


class Tally:
    def __init__(self, requirements: list[Requirement], baseline: dict[str, str]) -> None:
        self._baseline = baseline
        self.planned = False
        self.faults: list[str] = []  # Ours, outside any check.
        self._requirements = {requirement.id: requirement for requirement in requirements}
        self._checks: dict[str, list[str]] = {id: [] for id in self._requirements}
        self._ids: dict[str, list[str]] = {}
        self._phases: dict[str, list[Phase]] = {}

    def plan(self, ids_by_check: dict[str, list[str]]) -> None:
        self.planned = True
        for check, ids in ids_by_check.items():
            self._ids[check] = [id for id in ids if id in self._requirements]
            self._phases[check] = []
            for id in self._ids[check]:
                self._checks[id].append(check)

    def record(self, phase: Phase) -> list[Result]:
        """Return the results that this phase completes."""
        self._phases[phase.check].append(phase)
        return [
            self._result(id)
            for id in self._ids[phase.check]
            if all(map(self._finished, self._checks[id]))
        ]

    def results(self) -> list[Result]:
        return [self._result(id) for id in self._requirements]

    def _finished(self, check: str) -> bool:
        return any(phase.name == "teardown" for phase in self._phases[check])

    def _findings(self, check: str) -> list[Finding]:
        phases = self._phases[check]
        findings = [phase.finding for phase in phases if phase.finding]
        if findings or any(phase.name == "call" for phase in phases):
            return findings
        return [Finding(check, "skipped", "the run ended before this check did")]

    def _result(self, id: str) -> Result:
        requirement, checks = self._requirements[id], self._checks[id]
        by_check = [self._findings(check) for check in checks]
        findings = [finding for found in by_check for finding in found]
        if not checks and self.planned:
            findings = [Finding("", "error", "no check was collected for this requirement")]
        elif not checks:
            findings = [Finding("", "skipped", "the run did not start")]
        phases = [phase for check in checks for phase in self._phases[check]]
        outcome: Outcome
        unmet = [finding for finding in findings if finding.outcome != "unsupported"]
        if news := [finding for finding in unmet if not is_known(id, finding, self._baseline)]:
            outcome = min((finding.outcome for finding in news), key=_PRECEDENCE.index)
        elif unmet:
            outcome = "known-failure"
        else:
            outcome = "unsupported" if all(by_check) else "passed"
        return Result(
            id=id,
            area=requirement.area,
            level=requirement.level,
            outcome=outcome,
            text=requirement.text,
            sources=requirement.sources,
            checks=len(checks),
            seconds=round(sum(phase.seconds for phase in phases), 3),
            findings=sorted(findings, key=lambda f: (f not in news, _PRECEDENCE.index(f.outcome))),
            measurements={k: v for phase in phases for k, v in phase.measurements.items()},
            baseline_reason=self._baseline.get(id),
        )
