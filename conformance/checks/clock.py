"""Waits that timestamps of whole seconds force. They rely on no clock being set right."""

import time
from datetime import UTC, datetime, timedelta


def next_second() -> None:
    """Afterwards, a write gets a later timestamp than every write so far."""
    time.sleep(1.05)


def moment_after(last_write: datetime) -> str:
    """A `since` that is strictly after the last write, and strictly before the next."""
    next_second()
    next_second()
    return f"{last_write.astimezone(UTC) + timedelta(seconds=1):%Y-%m-%dT%H:%M:%SZ}"
