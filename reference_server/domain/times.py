"""Instants, kept in the form GitHub sends them. In that form they also sort as text."""

import time
from datetime import UTC, datetime

from reference_server.domain.errors import Invalid

Timestamp = str


def now(offset_seconds: float = 0) -> Timestamp:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + offset_seconds))


def parse_time(text: str, resource: str, field: str) -> Timestamp:
    """Read an ISO 8601 date or time. One without a zone is in UTC."""
    try:
        moment = datetime.fromisoformat(text)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        raise Invalid(resource, field, "must be a time like 2025-01-31T09:30:00Z") from None
    return moment.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"
