"""The few causes behind a run's many failures, in the order in which to fix them."""

from dataclasses import dataclass, field

from conformance.report.model import Finding, Result
from conformance.spec.catalogue import Requirement, catalogue


@dataclass
class Cause:
    requirement: Requirement | Result
    seen_in: Result  # The requirement's own result if it failed, or else one that it blocks.
    others: list[Result] = field(default_factory=list)  # Those that wait for it.

    @property
    def finding(self) -> Finding:
        return self.seen_in.findings[0]


def root_causes(results: list[Result]) -> list[Cause]:
    """MUSTs first, and among them those that the most requirements wait for."""
    by_id = {result.id: result for result in results}
    causes = {it.id: Cause(it, it) for it in results if it.outcome in ("failed", "error")}
    for result in results:
        if result.outcome == "blocked":
            first, seen_in = _first_blocker(result, by_id)
            requirement = catalogue().get(first, seen_in)
            causes.setdefault(first, Cause(requirement, seen_in)).others.append(result)
    return sorted(causes.values(), key=_urgency)


def _urgency(cause: Cause) -> tuple[bool, int, int]:
    musts = sum(result.level == "MUST" for result in cause.others)
    return cause.requirement.level != "MUST", -musts, -len(cause.others)


def _first_blocker(result: Result, by_id: dict[str, Result]) -> tuple[str, Result]:
    met = {result.id}
    while (id := result.findings[0].blocked_by or result.id) not in met:
        if id not in by_id or by_id[id].outcome != "blocked":
            break
        met.add(id)
        result = by_id[id]
    return id, result
