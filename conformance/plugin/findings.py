"""Turns whatever ended a check into a finding."""

import traceback

from conformance.client.redaction import one_line, visible
from conformance.client.transcript import Transcript
from conformance.errors import QuotaSpent, SetupFailed, Unjudged, Unsupported, Violation
from conformance.report.model import Finding, Outcome

_EXCHANGES_BEFORE_THE_CULPRIT = 30
_EXCHANGES_AFTER_THE_CULPRIT = 5


def finding_for(
    error: BaseException, check: str, requirements: list[str], transcript: Transcript
) -> Finding:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    match error:
        case Violation():
            return _violated(check, "failed", error, transcript)
        case SetupFailed() if error.requirement in requirements:
            return _violated(check, "failed", error.violation, transcript)
        case SetupFailed():
            return _violated(check, "blocked", error.violation, transcript, error.requirement)
        case Unsupported():
            return Finding(check, "unsupported", one_line(str(error)))
        case QuotaSpent():
            reason, caller = one_line(str(error)), one_line(error.caller)
            return Finding(check, "skipped", reason, quota_of=caller, retry_at=error.until)
        case Unjudged():
            return Finding(check, "skipped", one_line(str(error)))
    return Finding(check, "error", visible("".join(traceback.format_exception(error, limit=-6))))


def _violated(
    check: str,
    outcome: Outcome,
    violation: Violation,
    transcript: Transcript,
    blocked_by: str | None = None,
) -> Finding:
    exchanges = transcript.exchanges
    culprit = len(exchanges) - 1 if violation.exchange is None else violation.exchange
    first = max(0, culprit - _EXCHANGES_BEFORE_THE_CULPRIT)
    return Finding(
        check,
        outcome,
        # Notes tell the story that a generated check shrank to.
        reason=visible("\n".join(getattr(violation, "__notes__", []))),
        expected=visible(violation.expected),
        got=visible(violation.got),
        blocked_by=blocked_by,
        transcript=list(exchanges[first : culprit + 1 + _EXCHANGES_AFTER_THE_CULPRIT]),
        culprit=culprit - first if exchanges else None,
        omitted=first,
    )
