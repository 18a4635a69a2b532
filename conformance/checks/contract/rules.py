"""The requirements that judge one operation at a time, and what a campaign finds for them."""

from enum import StrEnum

import msgspec

from conformance.checks.contract import absences, guards
from conformance.checks.contract.targets import EXAMPLE_ONLY
from conformance.client.transcript import Exchange
from conformance.spec.operations import Operation


class Rule(StrEnum):
    EXAMPLES_SUCCEED = "CONTRACT-001"
    DECLARED_BODIES = "CONTRACT-002"
    VALID_NEVER_CRASHES = "CONTRACT-003"
    INVALID_NEVER_CRASHES = "CONTRACT-004"
    DECLARED_STATUSES = "CONTRACT-005"
    MALFORMED_IS_REFUSED = "CONTRACT-006"
    TOKEN_NEEDED = "CONTRACT-007"
    GRANT_NEEDED = "CONTRACT-008"
    MISSING_IS_REFUSED = "CONTRACT-010"

    def concerns(self, operation: Operation) -> bool:
        match self:
            case Rule.MALFORMED_IS_REFUSED:
                return bool(operation.body) and operation.id not in EXAMPLE_ONLY
            case Rule.TOKEN_NEEDED:
                return guards.is_guarded(operation)
            case Rule.GRANT_NEEDED:
                return guards.is_private(operation)
            case Rule.MISSING_IS_REFUSED:
                return bool(absences.missable(operation))
        return True


class Breach(msgspec.Struct):
    expected: str
    got: str
    exchanges: list[Exchange]  # The culprit is the last.


class Findings(msgspec.Struct):
    breaches: dict[Rule, dict[str, Breach]] = {}  # The first of each operation.
    unjudged: dict[Rule, str] = {}
    served: list[str] = []  # The ids of the operations whose example succeeded.
    unprepared: dict[str, str] = {}  # Why there was nothing to aim an operation at.
    blocker: tuple[str, Breach] | None = None
    statuses: dict[str, dict[int, int]] = {}  # How often each was the reply, by kind of input.
