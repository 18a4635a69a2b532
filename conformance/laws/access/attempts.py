"""An operation that a caller tries, and the record of how those on one scene have fared.

Nothing is held against a caller's standing unless the owner fares differently. So an operation that
a backend lacks, or gets wrong for everyone, fails only its own requirement.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from conformance.errors import QuotaSpent, SetupFailed, Violation
from conformance.laws.access.staging import Staging
from conformance.laws.answers import Answer
from conformance.laws.findings import Breach
from conformance.model.access.families import Act, Family
from conformance.model.access.trials import Demand, Turn
from conformance.model.command import Command
from conformance.model.state import Missing


@dataclass(frozen=True)
class Attempt:
    turn: Turn
    family: Family
    position: int  # Among the family's acts.
    demand: Demand

    @property
    def act(self) -> Act:
        return self.family.acts[self.position]

    @property
    def operation(self) -> tuple[Family, int]:
        return self.family, self.position

    def __str__(self) -> str:
        name = self.act.name if isinstance(self.act, Command) else self.act.operation
        verb = "work for" if self.demand.allows else "be refused to"
        return f"{name} to {verb} {self.turn.part}, {self.demand.case.value}"


class Record:
    def __init__(self, staging: Staging) -> None:
        self.staging, self.scene = staging, staging.scene
        self.worked: set[tuple[Family, int]] = set()  # For someone who is entitled.
        self.allowed: set[tuple[Family, int]] = set()  # For the holder of the grant.
        self.refused: list[tuple[Attempt, Answer]] = []
        self.is_spoilt = False  # By a write that should have been refused.

    def holds_the_secret(self, answer: Answer) -> bool:
        return self.staging.round.secret in answer.reply.text

    def note_success(self, attempt: Attempt) -> None:
        self.worked.add(attempt.operation)
        self.allowed.add(attempt.operation)
        self.scene.findings.proven |= attempt.demand.requirements

    def note_absence(self, attempt: Attempt, answer: Answer) -> None:
        if requirement := attempt.act.for_absence:
            breach = Breach.of(self.scene.world, answer.violation("a success"))
            self.scene.block(attempt.demand.requirements, (requirement, breach))

    def blame(self, attempt: Attempt, answer: Answer, detail: Violation | None = None) -> None:
        violation = answer.violation(str(attempt))
        if detail:
            expected = f"{attempt}, and {detail.expected}"
            violation = Violation(expected, detail.got, exchange=detail.exchange)
        for requirement in attempt.demand.requirements:
            self.scene.blame(requirement, violation, cause=answer.exchange)

    @contextmanager
    def trying(self, attempt: Attempt) -> Iterator[None]:
        """Others go on if the scene lacks its subject, or if its caller's quota is spent."""
        scene, requirements = self.scene, attempt.demand.requirements
        try:
            yield
        except Missing as missing:
            scene.block(requirements, scene.why_lacking(missing))
        except SetupFailed as failure:
            cause = failure.requirement, Breach.of(scene.world, failure.violation)
            scene.block(requirements, cause)
        except QuotaSpent as spent:
            why = spent.caller, spent.pause, spent.until
            scene.findings.postponed |= dict.fromkeys(requirements, why)
