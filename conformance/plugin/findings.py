"""Turns whatever ended a check into a finding."""

import json
import traceback
from contextlib import suppress

from conformance.client.redaction import one_line, show, visible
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


def _source_of(got: str, transcript: Transcript) -> int:
    """The last exchange, unless what came is a text that only an earlier reply holds."""
    last = len(transcript.raw) - 1
    if got.startswith('"') and len(text := got[1:].removesuffix('"')[:80]) >= 8:
        for index in range(last, max(last - _EXCHANGES_AFTER_THE_CULPRIT, 0) - 1, -1):
            with suppress(ValueError, RecursionError):
                if text in show(json.loads(transcript.raw[index].received), limit=10**7):
                    return index
            if not transcript.raw[index].method.isupper():
                break  # What git fetched is in no reply.
    return last


def _violated(
    check: str,
    outcome: Outcome,
    violation: Violation,
    transcript: Transcript,
    blocked_by: str | None = None,
) -> Finding:
    exchanges = transcript.exchanges
    culprit = (
        _source_of(violation.got, transcript) if violation.exchange is None else violation.exchange
    )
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
        routes=list(dict.fromkeys(violation.routes)),
    )
