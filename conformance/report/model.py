"""The report, as `report.json` holds it."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal

import msgspec

from conformance.client.quotas import ANONYMOUS, OTHER_TOKENS
from conformance.client.redaction import one_line
from conformance.client.transcript import Exchange
from conformance.spec.catalogue import Citation, Strength

FORMAT = 1

Outcome = Literal["passed", "failed", "known-failure", "unsupported", "skipped", "blocked", "error"]
Verdict = Literal["conforms", "does-not-conform", "could-not-judge"]
EXIT_STATUS: dict[Verdict, int] = {"conforms": 0, "does-not-conform": 1, "could-not-judge": 2}


class Finding(msgspec.Struct, frozen=True, omit_defaults=True):
    """Why one check did not pass."""

    check: str
    outcome: Outcome
    reason: str = ""
    expected: str = ""
    got: str = ""
    blocked_by: str | None = None
    transcript: list[Exchange] = []
    culprit: int | None = None  # Index into `transcript`.
    omitted: int = 0  # Exchanges before the first of `transcript`.
    replay: str | None = None  # A shell script's path, from the report's folder.
    missing_route: str | None = None  # That of the culprit, if nothing in the run reached it.
    routes: list[str] = []  # Of a law, which spans many routes: all that broke it in this check.
    quota_of: str | None = None  # The caller whose rate limit stopped the check.
    retry_at: datetime | None = None  # When that limit ends.
    spares: str | None = None  # The check's MUST, if only the SHOULD beside it is concerned.

    @property
    def summary(self) -> str:
        if self.blocked_by:
            return f"fix {self.blocked_by} first"
        return f"expected {self.expected}, got {self.got}" if self.expected else self.reason


class Result(msgspec.Struct, frozen=True):
    id: str
    area: str
    level: Strength
    outcome: Outcome
    text: str
    sources: tuple[Citation, ...]
    checks: int
    seconds: float
    findings: list[Finding]
    measurements: dict[str, Any]
    baseline_reason: str | None


class Known(msgspec.Struct, frozen=True):
    """What a baseline excuses of one requirement."""

    failure: str | None = None  # Why it fails, if it does.
    blocked_by: tuple[str, ...] = ()  # Requirements, and routes that are missing.

    @property
    def reason(self) -> str:
        return self.failure or f"blocked by {', '.join(self.blocked_by)}"


class Requests(msgspec.Struct, frozen=True):
    """What a run sent, with Git's requests, retries and clean-up."""

    total: int
    by_account: dict[str, int]  # By login, the busiest first.
    anonymous: int
    other_tokens: int  # Forged ones, and those that checks were issued.

    @classmethod
    def of(cls, sent: Mapping[str, int]) -> "Requests":
        logins = sorted(sent.keys() - {ANONYMOUS, OTHER_TOKENS}, key=lambda it: (-sent[it], it))
        by_account = {one_line(login): sent[login] for login in logins}
        return cls(
            sum(sent.values()), by_account, sent.get(ANONYMOUS, 0), sent.get(OTHER_TOKENS, 0)
        )


class Cleanup(msgspec.Struct, frozen=True):
    """What the run left on the target. It has no bearing on the verdict."""

    prefix: str
    kept: bool
    removed: int
    left: list[str]
    accounts: list[str]
    orgs: list[str]
    problems: list[str]


class Support(msgspec.Struct, frozen=True):
    """A cell of the "works with" table."""

    client: str
    feature: str
    works: bool | None  # None if the run does not show it.
    fix: str | None  # The requirement to fix first.


class Report(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    verdict: Verdict
    reason: str
    version: str
    target: str | None  # None for the reference server that the run started.
    profile: str
    depth: str
    complete: bool  # Whether the whole profile was selected.
    seed: int
    started_at: datetime
    seconds: float
    rerun: str
    capabilities: dict[str, bool]
    operations: dict[str, bool]  # Whether each of the OpenAPI document got a 2xx in any check.
    requirements: list[Result]
    cleanup: Cleanup | None
    requests: Requests | None = None
    clients: tuple[str, ...] = ()  # Those that the verdict is for, if it is not for all.
    strict: bool = False  # Whether a failed SHOULD decides the verdict too.
    carried_over: int = 0  # Results that `--failed` took from the report before.
    cut_short: str | None = None  # Why the run did not finish.
    works_with: list[Support] = []
