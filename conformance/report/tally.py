"""Folds the endings of checks into one outcome per requirement."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from conformance.report.model import Finding, Known, Outcome, Result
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
    charges: dict[str, Finding] = {}  # Server errors, by the requirement that they break.


def is_known(id: str, finding: Finding, baseline: Mapping[str, Known]) -> bool:
    """An entry for being blocked never excuses a failure, nor a blocker that is news."""
    known = baseline.get(id)
    if known is None or finding.outcome not in ("failed", "blocked"):
        return False
    if {finding.missing_route, finding.blocked_by} & set(known.blocked_by):
        return True
    if finding.outcome == "failed":
        return known.failure is not None
    return finding.blocked_by in baseline


class Tally:
    def __init__(self, requirements: list[Requirement], baseline: dict[str, Known]) -> None:
        self._baseline = baseline
        self.planned = False
        self.faults: list[str] = []  # Ours, outside any check.
        self.reached: set[str] = set()  # The routes that succeeded. Known once the run is over.
        self._charges: dict[str, Finding] = {}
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
        self._charges = phase.charges | self._charges
        return [
            self._result(id, {})
            for id in self._ids[phase.check]
            if all(map(self._finished, self._checks[id]))
        ]

    def results(self) -> list[Result]:
        culprits = self._first_to_lack()
        return [self._result(id, culprits) for id in self._requirements]

    def _first_to_lack(self) -> dict[str, str]:
        """For each missing route, the one requirement that fails for it. It blocks the others."""
        findings = [
            (id, finding)
            for id, checks in self._checks.items()
            for check in checks
            for finding in self._findings(check, id)
            if finding.missing_route
        ]
        blocks = Counter((finding.blocked_by, finding.missing_route) for _, finding in findings)
        failures = [
            (id, str(finding.missing_route))
            for id, finding in findings
            if finding.outcome == "failed" and not is_known(id, finding, self._baseline)
        ]
        failures.sort(key=lambda it: (self._requirements[it[0]].level != "MUST", -blocks[it]))
        return {route: id for id, route in reversed(failures)}

    def _finished(self, check: str) -> bool:
        return any(phase.name == "teardown" for phase in self._phases[check])

    def _findings(self, check: str, id: str) -> list[Finding]:
        phases = self._phases[check]
        findings = [
            replace(it, missing_route=None) if it.missing_route in self.reached else it
            for phase in phases
            if (it := phase.finding)
        ]
        if any(finding.spares == id for finding in findings):
            return [Finding(check, "unsupported", "the backend lacks what this check is about")]
        if findings or any(phase.name == "call" for phase in phases):
            return findings
        return [Finding(check, "skipped", "the run ended before this check did")]

    def _result(self, id: str, first_to_lack: Mapping[str, str]) -> Result:
        requirement, checks = self._requirements[id], self._checks[id]
        by_check = [self._findings(check, id) for check in checks]
        findings = [
            it if is_known(id, it, self._baseline) else _blamed(id, it, first_to_lack)
            for found in by_check
            for it in found
        ]
        if id in self._charges and all(finding.outcome != "failed" for finding in findings):
            findings.append(self._charges[id])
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
            baseline_reason=self._baseline[id].reason if id in self._baseline else None,
        )


def _blamed(id: str, finding: Finding, first_to_lack: Mapping[str, str]) -> Finding:
    first = first_to_lack.get(finding.missing_route or "", id)
    if finding.outcome != "failed" or first == id:
        return finding
    return replace(finding, outcome="blocked", blocked_by=first)
