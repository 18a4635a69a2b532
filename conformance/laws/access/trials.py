"""Plays a trial's turns, for the requirements that the run has selected."""

from collections.abc import Iterator

from conformance.errors import SetupFailed
from conformance.laws.access import reads, writes
from conformance.laws.access.attempts import Attempt, Record
from conformance.laws.access.existence import compare_with_missing
from conformance.laws.access.staging import Staging
from conformance.laws.chapters import own_loans, recording
from conformance.laws.findings import Breach, Findings
from conformance.model.access.families import BASICS, DISPOSING, Case, Family
from conformance.model.access.trials import (
    ANONYMOUS,
    BAD_TOKEN,
    SAME_STATUS,
    SAME_WORDING,
    STRANGER,
    Reach,
    Trial,
    Turn,
    reach_for,
)
from conformance.model.levels import Level
from conformance.model.query import Query
from conformance.world.world import World


def findings_of(world: World, trial: Trial) -> Findings:
    """Many requirements rest on one trial, so a run plays it once."""
    return world.ledger.once(f"access-{trial.name}", lambda: _play(world, trial), Findings)


def _play(world: World, trial: Trial) -> Findings:
    findings = Findings()
    world.recast()
    with own_loans(world), recording(world, findings, trial.requirements):
        _Play(world, trial, findings).run()
    return findings


class _Play:
    def __init__(self, world: World, trial: Trial, findings: Findings) -> None:
        self._world, self._trial, self._findings = world, trial, findings
        self._selection = world.run.selection
        self._selected = {it.id for it in self._selection.requirements()}
        self._compares = trial.compares and bool({SAME_STATUS, SAME_WORDING} & self._selected)
        self._has_personal_levels = self._selection.profile != "github"
        self._uncovered: set[Case] = set()  # Their turns can leave no refusal to another.
        self._families = [
            family
            for family in trial.families
            if any(self._is_due(turn, family) for turn in trial.turns)
            if not family.capability or world.has(family.capability)  # type: ignore[arg-type]
        ]

    def _is_due(self, turn: Turn, family: Family) -> bool:
        is_compared = self._compares and turn.part == STRANGER and not family.over_graphql
        return is_compared or bool(turn.requirements(family) & self._selected)

    def run(self) -> None:
        record = None
        try:
            for turn in self._turns():
                if not record or record.is_spoilt:
                    record = self._open(record)
                if record.staging.stand(turn):
                    self._play(record, turn)
                else:  # It may have been the one to cover another.
                    self._uncovered.add(turn.case)
                if self._compares and turn.part == STRANGER:
                    compare_with_missing(record)
        except SetupFailed as failure:  # Of a grant, perhaps. The turns before it still count.
            cause = failure.requirement, Breach.of(self._world, failure.violation)
            self._findings.blocked |= dict.fromkeys(self._trial.requirements, cause)
        # The personal trial proves these refusals too, if the profile has levels there.
        is_proven = self._trial.org in (Level.READ, Level.WRITE) and self._has_personal_levels
        if record:
            _prove_refusals(record, tries=not is_proven)

    def _turns(self) -> Iterator[Turn]:
        """Before a revocation, the turns that it takes to have used the grant."""
        trial = self._trial
        due = [it for it in trial.turns if any(self._is_due(it, each) for each in self._families)]
        is_revoked = any(turn.case is Case.REVOKED for turn in due)
        has_levels = trial.org is not None or self._has_personal_levels
        for turn in trial.turns:
            is_held = turn.case is Case.TOO_LOW
            if (turn in due or (is_held and is_revoked)) and (
                has_levels or not is_held or turn.level is Level.WRITE
            ):
                yield turn

    def _open(self, spoilt: Record | None) -> Record:
        staging = Staging(self._world, self._trial, self._families, self._findings)
        staging.restock(self._families)
        if any(it.about == "log" for family in self._families for it in family.reads):
            staging.look({"log"})
        record = Record(staging)
        if spoilt:
            record.refused, record.worked = spoilt.refused, spoilt.worked
        return record

    def _play(self, record: Record, turn: Turn) -> None:
        attempts = [it for family in self._families for it in self._attempts(record, turn, family)]
        record.staging.restock(self._families)
        reads.judge_reads(record, [it for it in attempts if isinstance(it.act, Query)])
        commands = [it for it in attempts if not isinstance(it.act, Query)]
        writes.expect_refusals(record, [it for it in commands if not it.demand.allows])
        allowed = [it for it in commands if it.demand.allows and not record.is_spoilt]
        for batch in writes.by_door([it for it in allowed if it.family is not DISPOSING]):
            writes.expect_effects(record, batch)
        for attempt in allowed:
            if attempt.family is DISPOSING and attempt.demand.requirements & self._selected:
                writes.expect_effects(record, [attempt])

    def _attempts(self, record: Record, turn: Turn, family: Family) -> Iterator[Attempt]:
        # Backends ration requests that no account signs, and a run for clients must fit.
        is_rationed = bool(self._selection.clients) and turn.part in (ANONYMOUS, BAD_TOKEN)
        for position, act in enumerate(family.acts):
            demand = turn.demand(family, act)
            if not demand or not (demand.allows or self._is_due(turn, family)):
                continue
            reach = turn.reads if isinstance(act, Query) else turn.writes
            if self._selection.depth == "deep":
                reach = Reach.ALL
            elif not demand.allows:
                reach = Reach.ALL if turn.case in self._uncovered else turn.refusals
            elif demand.case is Case.GRANTED and (family, position) in record.allowed:
                # Reads are repeated at the highest level, so that any cache holds them at its end.
                if turn.level < Level.ADMIN if isinstance(act, Query) else family not in BASICS:
                    continue
                reach = Reach.FIRST
            if is_rationed:
                reach = Reach.FIRST if turn.part == BAD_TOKEN else Reach.CORE
            if reach_for(family, position) <= reach:
                yield Attempt(turn, family, position, demand)


def _prove_refusals(record: Record, *, tries: bool) -> None:
    """A refusal counts only if the same operation works for someone who is entitled."""
    proven, tried = record.scene.findings.proven, set(record.worked)
    for attempt, _ in sorted(record.refused, key=lambda it: it[0].operation not in record.worked):
        due = attempt.demand.requirements & record.scene.selected - proven
        if tries and due and attempt.operation not in tried:
            tried.add(attempt.operation)
            (reads if isinstance(attempt.act, Query) else writes).try_as_owner(record, attempt)
        if attempt.operation in record.worked:
            proven |= due
