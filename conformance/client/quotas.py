"""Counts a run's requests by caller, and obeys the backend's rate limits."""

import re
import threading
import time
from base64 import b64decode
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Protocol

import httpx

from conformance.client.target import Target
from conformance.errors import QuotaSpent

# No login can be written like these.
ANONYMOUS = "(anonymous)"
OTHER_TOKENS = "(other tokens)"

_SHORTEST_PAUSE = 0.25
_UNSTATED_PAUSE = 1.0
_LONGEST_PAUSE = 366 * 86_400
_IN_VAIN = "waited-in-vain"
_WORDING = re.compile(rb"secondary rate limit|rate limit exceeded|abuse detection", re.IGNORECASE)


class Answered(Protocol):
    @property
    def status_code(self) -> int: ...

    @property
    def headers(self) -> httpx.Headers: ...

    @property
    def content(self) -> bytes: ...


class SharedNotes(Protocol):
    """What all the processes of a run read and write."""

    def add(self, key: str, value: object) -> None: ...

    def entries(self, key: str, kind: type[float]) -> list[float]: ...


class Quotas:
    def __init__(self, target: Target, notes: SharedNotes | None = None) -> None:
        self.logins: dict[str, str] = {}  # Of the run's accounts, by token.
        self._target, self._notes = target, notes
        self._sent: Counter[str | None] = Counter()
        self._lock = threading.Lock()
        self._in_vain = 0.0
        self._closed: dict[tuple[str | None, str], QuotaSpent] = {}

    def count(self, token: str | None, requests: int = 1) -> None:
        with self._lock:
            self._sent[token] += requests

    def take_counts(self) -> Counter[str]:
        """The requests sent since this was last called, by caller."""
        with self._lock:
            by_token, self._sent = self._sent, Counter()
        sent: Counter[str] = Counter()
        for token, requests in by_token.items():
            sent[self._caller(token)] += requests
        return sent

    def turn(self, token: str | None, url: str) -> "Turn":
        """Raises, so that nothing is sent, while the backend has told this caller to stay away."""
        quota = token, self._resource(url)
        spent = self._closed.get(quota)
        if spent and spent.until.timestamp() > time.time():
            raise QuotaSpent(spent.caller, spent.pause, spent.until)
        return Turn(self, quota)

    def patience_left(self) -> float:
        """Waiting that ends in a refusal is taken from one allowance, for the whole run."""
        in_vain = sum(self._notes.entries(_IN_VAIN, float)) if self._notes else self._in_vain
        return self._target.patience.rate_limit - in_vain

    def give_up(
        self, quota: tuple[str | None, str], reply: Answered, waited: float, pause: float
    ) -> QuotaSpent:
        self._in_vain += waited
        if self._notes and waited:
            self._notes.add(_IN_VAIN, waited)
        token, resource = quota
        until = datetime.fromtimestamp(time.time() + pause, UTC)
        spent = QuotaSpent(self._caller(token), pause, until)
        if reply.headers.get("x-ratelimit-resource", resource) == resource:
            self._closed[quota] = spent  # Otherwise it is a narrow quota, such as of one route.
        return spent

    def _caller(self, token: str | None) -> str:
        return ANONYMOUS if token is None else self.logins.get(token, OTHER_TOKENS)

    def _resource(self, url: str) -> str:
        target = self._target
        if url == target.graphql_url:
            return "graphql"
        if url.startswith(f"{target.api_url}/search/"):
            return "search"
        return "core" if url.startswith(target.api_url) else "outside the API"


class Turn:
    """One request's wait for a rate limit to let it through."""

    def __init__(self, quotas: Quotas, quota: tuple[str | None, str]) -> None:
        self._quotas, self._quota = quotas, quota
        self._waited = 0.0

    def waits_out(self, reply: Answered) -> bool:
        """Whether `reply` was a rate limit, after which the request is due again."""
        pause = requested_pause(reply, unstated=max(self._waited, _UNSTATED_PAUSE))
        if pause is None:
            return False
        if self._waited + pause > self._quotas.patience_left():
            raise self._quotas.give_up(self._quota, reply, self._waited, pause)
        time.sleep(pause)
        self._waited += pause
        return True


def token_in(authorization: str | None) -> str | None:
    if authorization is None:
        return None
    scheme, _, credentials = authorization.partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return b64decode(credentials).decode().partition(":")[2]
    return credentials


def requested_pause(reply: Answered, unstated: float = _UNSTATED_PAUSE) -> float | None:
    """Seconds to wait if the reply is a rate limit, in any of the forms that GitHub uses."""
    if not _is_rate_limit(reply):
        return None
    headers, pause = reply.headers, unstated
    with suppress(KeyError, ValueError, OverflowError):
        if (retry_after := headers.get("retry-after", "")).isdecimal():
            pause = float(retry_after)
        elif retry_after:
            pause = parsedate_to_datetime(retry_after).timestamp() - time.time()
        elif _none_remain(reply):
            pause = int(headers["x-ratelimit-reset"]) - time.time()
    return min(max(pause, _SHORTEST_PAUSE), _LONGEST_PAUSE)


def _is_rate_limit(reply: Answered) -> bool:
    match reply.status_code:
        case 403:
            worded = bool(_WORDING.search(reply.content))
            return worded or "retry-after" in reply.headers or _none_remain(reply)
        case 503:
            return "retry-after" in reply.headers
        case 200:  # GraphQL's.
            return _none_remain(reply) and b'"RATE_LIMITED"' in reply.content
    return reply.status_code == 429


def _none_remain(reply: Answered) -> bool:
    return bool(reply.headers.get("x-ratelimit-remaining") == "0")
