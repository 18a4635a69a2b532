"""One load test from seeding to report, whoever generates the load."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from msgspec.structs import replace

from conformance.client.connection import Connection
from conformance.client.redaction import one_line
from conformance.client.target import Target
from conformance.errors import CannotJudge, SetupFailed, Unjudged, Violation
from conformance.settings import Settings
from conformance.world.session import Session
from conformance.world.world import World
from loadtests.audit import audit
from loadtests.budgets import load_budgets
from loadtests.journal import Journal
from loadtests.judging import judge_run, judge_step
from loadtests.plan import Plan, Traffic
from loadtests.ramp import climb
from loadtests.report.model import Audit, Ramp, Report, Step, Verdict
from loadtests.seeding import Seeder

INTERRUPTED = "the run was interrupted"


def refuse_remote(settings: Settings, flag: str) -> None:
    """Judged by name alone, so that nothing is sent, not even a DNS query."""
    if settings.target is None:
        return
    target = settings.aimed_at(settings.target)
    for url in (target.root_url, target.api_url, target.ext_url):
        if not Target.at(url).is_loopback:
            raise CannotJudge(f"{url} is not loopback; if it is yours to load, pass {flag}")


class LoadTest:
    """Within `open`, record each step and then `audit`. Ask for the report afterwards."""

    def __init__(self, session: Session, traffic: Traffic, budgets: Path | None) -> None:
        self._session = session
        self._traffic = traffic
        self._budgets = load_budgets(budgets, traffic.workload)
        self._started_at = datetime.now(UTC).replace(microsecond=0)
        self._history = Journal()
        self._stages: list[Step] = []
        self._deciding: Step | None = None
        self._ramp: Ramp | None = None
        self._audit: Audit | None = None

    @contextmanager
    def open(self) -> Iterator[Plan]:
        with self._session.open() as run, closing(Connection(run.target)) as connection:
            self._world = World(run, connection, "load")
            with self._world.at_exit:
                seeder = Seeder(self._world, self._traffic)
                try:
                    self._plan = seeder.seed()
                except (SetupFailed, Unjudged, Violation) as error:
                    raise CannotJudge(one_line(f"could not seed the data: {error}", 600)) from error
                self._history.writes += seeder.writes
                yield self._plan

    def record(self, journal: Journal) -> Step:
        self._deciding = self._record(journal, self._budgets.throughput)
        return self._deciding

    def ramp(self, ceiling: int, generate: Callable[[int], Journal]) -> None:
        """Few agents make few requests, so only the step sustained owes the throughput."""
        journals: dict[int, Journal] = {}

        def attempt(agents: int) -> Step:
            journals[agents] = generate(agents)
            return self._record(journals[agents], throughput=0)

        self._ramp = found = climb(ceiling, attempt)
        if found.doubted or not found.sustained:
            self._deciding = self._stages[-1]
        else:
            self._deciding = judge_step(journals[found.sustained], self._budgets)
            self._stages[list(journals).index(found.sustained)] = self._deciding

    def _record(self, journal: Journal, throughput: float) -> Step:
        self._history.absorb(journal)
        self._stages.append(judge_step(journal, replace(self._budgets, throughput=throughput)))
        return self._stages[-1]

    def audit(self) -> None:
        self._audit = audit(self._world, self._plan, self._history)

    def report(self, cut_short: str = INTERRUPTED) -> Report:
        """`cut_short` is the reason if the trial did not get as far as its audit."""
        verdict: Verdict = "could-not-judge"
        reason = cut_short
        if self._deciding and self._audit:
            verdict, reason = judge_run(self._deciding, self._audit)
        return Report(
            verdict=verdict,
            reason=reason,
            version=version("clawmem-conformance"),
            target=self._session.settings.target,
            traffic=self._traffic,
            seed=self._session.seed,
            started_at=self._started_at,
            budgets=self._budgets,
            agents=self._deciding.agents if self._deciding else None,
            ramp=self._ramp,
            stages=self._stages,
            audit=self._audit,
            cleanup=self._session.cleanup,
        )
