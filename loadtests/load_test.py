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
from conformance.world.run import CAST
from conformance.world.session import Session
from conformance.world.world import World
from loadtests.accounts import gather_accounts
from loadtests.audit import audit
from loadtests.budgets import Budgets, load_budgets
from loadtests.journal import Journal
from loadtests.judging import judge_run, judge_step
from loadtests.plan import Plan, Traffic
from loadtests.ramp import climb, conclude
from loadtests.report.model import Audit, Ramp, Report, Step, Verdict, first_few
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
        self._seeded = Journal()
        self._journals: list[Journal] = []
        self._is_ramp = False
        self._ceiling: int | None = None  # Set once a ramp has ended.
        self._audit: Audit | None = None
        self._failed_marks: set[str] = set()
        if wanted := traffic.accounts:
            if 0 < (supplied := len(session.settings.tokens)) < wanted:
                raise CannotJudge(f"{wanted} accounts need {wanted} tokens, not {supplied}")
            if not session.settings.identities_file:  # `run` will want a whole cast from that.
                session.cast_size = min(wanted, len(CAST))

    @contextmanager
    def open(self) -> Iterator[Plan]:
        with self._session.open() as run, closing(Connection(run.target)) as connection:
            self._world = World(run, connection, "load")
            with self._world.at_exit:
                seeder = Seeder(self._world, self._traffic)
                accounts = gather_accounts(self._session, self._world, self._traffic.accounts)
                try:
                    self._plan = seeder.seed(accounts)
                except (SetupFailed, Unjudged, Violation) as error:
                    raise CannotJudge(one_line(f"could not seed the data: {error}", 600)) from error
                self._seeded.writes += seeder.writes
                yield self._plan

    def record(self, journal: Journal) -> None:
        self._journals.append(journal)

    def ramp(self, ceiling: int, generate: Callable[[int], Journal]) -> None:
        def attempt(agents: int) -> Verdict:
            self.record(generate(agents))
            return judge_step(self._journals[-1], self._step_budgets).verdict

        self._is_ramp = True
        climb(ceiling, attempt)
        self._ceiling = ceiling

    @property
    def _step_budgets(self) -> Budgets:
        return replace(self._budgets, throughput=0) if self._is_ramp else self._budgets

    def audit(self) -> None:
        history = Journal()
        for journal in (self._seeded, *self._journals):
            history.absorb(journal)
        self._audit, self._failed_marks = audit(self._world, self._plan, history)

    def _judge(self) -> tuple[list[Step], Ramp | None, Step | None]:
        """The steps, the ramp, and the step that the verdict is about."""
        failed = [self._failed_marks & {w.mark for w in j.writes} for j in self._journals]
        of_no_step = self._failed_marks.difference(*failed)  # Any step may have lost these.

        def judged(index: int, budgets: Budgets = self._budgets) -> Step:
            return judge_step(self._journals[index], budgets, len(failed[index] | of_no_step))

        steps = [judged(index, self._step_budgets) for index in range(len(self._journals))]
        if self._ceiling is None:
            return steps, None, steps[0] if steps and not self._is_ramp else None
        ramp = conclude(self._ceiling, steps, judged)
        agents = ramp.doubted if ramp.doubted is not None else ramp.sustained or ramp.breached
        return steps, ramp, next(step for step in steps if step.agents == agents)

    def report(self, cut_short: str = INTERRUPTED) -> Report:
        """`cut_short` is the reason if the test did not get as far as its audit."""
        steps, ramp, deciding = self._judge()
        verdict: Verdict = "could-not-judge"
        reason = cut_short
        if deciding and self._audit:
            verdict, reason = judge_run(deciding, self._audit)
        elif violations := [it for step in steps for it in step.violations]:
            verdict, reason = "failed", f"{first_few(violations)}; then {cut_short}"
        return Report(
            verdict=verdict,
            reason=reason,
            version=version("clawmem-conformance"),
            target=self._session.settings.target,
            traffic=self._traffic,
            seed=self._session.seed,
            started_at=self._started_at,
            budgets=self._budgets,
            agents=deciding.agents if deciding else None,
            ramp=ramp,
            stages=steps,
            audit=self._audit,
            cleanup=self._session.cleanup,
        )
