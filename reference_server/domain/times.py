"""Instants, kept in the form GitHub sends them. In that form they also sort as text."""

import mmap
import time
from datetime import UTC, datetime
from typing import NamedTuple

from reference_server.domain.errors import Invalid

Timestamp = str

_SETTABLE = range(86_400, 221_845_392_000)  # Until the year 9000.


class ClockSetting(NamedTuple):
    ahead: float = 0  # Of the real time, in seconds.
    frozen_at: float = 0  # 0 while it runs.


class _Clock:
    """The server's time: the real one, unless a test sets it. Forked workers share it."""

    def __init__(self) -> None:
        self._shared = memoryview(mmap.mmap(-1, 16)).cast("d")

    def seconds(self) -> float:
        return self._shared[1] or time.time() + self._shared[0]

    @property
    def is_frozen(self) -> bool:
        return bool(self._shared[1])

    @property
    def setting(self) -> ClockSetting:
        return ClockSetting(*self._shared)

    @setting.setter
    def setting(self, setting: ClockSetting) -> None:
        self._shared[0], self._shared[1] = setting

    def set(self, seconds: float, *, frozen: bool) -> None:
        if int(seconds) not in _SETTABLE:
            raise Invalid("Clock", "time", "must be after 1 January 1970 and before the year 9000")
        self.setting = ClockSetting(seconds - time.time(), seconds if frozen else 0)


clock = _Clock()


def now(offset_seconds: float = 0) -> Timestamp:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(clock.seconds() + offset_seconds))


def seconds_of(text: str, resource: str, field: str) -> float:
    return datetime.fromisoformat(parse_time(text, resource, field)).timestamp()


def parse_time(text: str, resource: str, field: str) -> Timestamp:
    """Read an ISO 8601 date or time. One without a zone is in UTC."""
    try:
        moment = datetime.fromisoformat(text)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        raise Invalid(resource, field, "must be a time like 2025-01-31T09:30:00Z") from None
    return moment.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"
