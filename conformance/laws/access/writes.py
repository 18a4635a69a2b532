"""A caller's writes have an effect, or else are refused and have none. One look serves a batch."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from conformance.errors import Violation
from conformance.laws.access.attempts import Attempt, Record
from conformance.laws.answers import Answer
from conformance.laws.findings import violation_for
from conformance.laws.writes import send, until
from conformance.model.access.families import DISPOSING, Case
from conformance.model.command import Command
from conformance.model.differences import Difference, between
from conformance.model.requests import Call
from conformance.model.state import Missing


class _Write(NamedTuple):
    attempt: Attempt
    command: Command
    answer: Answer


class _Batch:
    def __init__(
        self, record: Record, attempts: Sequence[Attempt], *, as_owner: bool = False
    ) -> None:
        self._record, self._as_owner = record, as_owner
        staging, families = record.staging, list(dict.fromkeys(it.family for it in attempts))
        staging.restock(families)
        self.before, self.writes = record.scene.state, list[_Write]()
        for attempt in attempts:
            with record.trying(attempt):
                self.writes.append(self._send(attempt))

        def look() -> list[Difference]:
            return between(self.before, self.before, staging.look(staging.kinds(families)))

        lags = len(self.writes) == 1 and self.is_any_accepted and self.writes[0].command.lags
        self.changes = (
            until(record.scene, look, lambda it: bool(it) or not lags) if self.writes else []
        )
        if self.changes or self.is_any_accepted:
            staging.next_round()

    @property
    def is_any_accepted(self) -> bool:
        return any(write.answer.accepted for write in self.writes)

    def changes_meant_by(self, write: _Write) -> list[Difference]:
        meant: list[Difference] = []
        with suppress(Missing):
            for after in write.command.outcomes(self.before):
                meant += between(self.before, self.before, after)
        return [it for it in self.changes if any(self._is_like(it, each) for each in meant)]

    def _is_like(self, change: Difference, meant: Difference) -> bool:
        """A look cannot name a new thing."""
        if meant.key not in self.before and change.key not in self.before:
            return meant.key.kind == change.key.kind
        return meant.key == change.key and change.field in (meant.field, "")

    def _send(self, attempt: Attempt) -> _Write:
        record, scene, family = self._record, self._record.scene, attempt.family
        command = family.writes(record.staging.round)[attempt.position - len(family.reads)]
        command = command.bound(self.before)
        command = command if self._as_owner else command.by(attempt.turn.part)
        is_entitled = self._as_owner or attempt.demand.allows
        if is_entitled and (
            not command.over_graphql or any(it is family for it, _ in record.worked)
        ):
            return _Write(attempt, command, send(scene, command))  # It waits until it can merge.
        request = command.request(self.before)
        if not is_entitled and attempt.demand.case is Case.ELSEWHERE and isinstance(request, Call):
            request.path.update(record.staging.home(command.caller))
        return _Write(attempt, command, scene.write(request, scene.doors.agents[command.caller]))


def expect_refusals(record: Record, attempts: Sequence[Attempt]) -> None:
    batch = _Batch(record, attempts)
    if batch.changes and not batch.is_any_accepted:
        doors = by_door(attempts)
        for door in doors if len(doors) > 1 else ():
            expect_refusals(record, door)
        if len(doors) == 1 or not record.is_spoilt:
            _blame_changes(record, batch)
    record.is_spoilt |= bool(batch.changes)
    for attempt, _, answer in batch.writes:
        if answer.accepted or (not attempt.turn.level and record.holds_the_secret(answer)):
            record.blame(attempt, answer)
        elif answer.refused:
            record.refused.append((attempt, answer))
        elif try_as_owner(record, attempt):
            record.blame(attempt, answer)


def _blame_changes(record: Record, batch: _Batch) -> None:
    """On the writes that meant to make them or, if none did, on one about such a thing."""
    scene, first = record.scene, batch.changes[0]
    meant = [(write, it) for write in batch.writes for it in batch.changes_meant_by(write)]
    near = (write for write in batch.writes if write.command.subject.kind == first.key.kind)
    for write, change in meant or [(next(near, batch.writes[0]), first)]:
        state, read_at = batch.before.put_all(scene.state), scene.read_at.get(change.key)
        record.blame(write.attempt, write.answer, violation_for(change, state, read_at))


def expect_effects(record: Record, attempts: Sequence[Attempt]) -> None:
    failed = _failures(record, attempts, as_owner=False)
    judged = [it.attempt for it in failed if it.attempt.demand.requirements]
    excused = [it.attempt for it in _failures(record, judged, as_owner=True)] if judged else []
    for attempt, _, answer in failed:
        if attempt in judged and attempt not in excused and attempt.operation in record.worked:
            effect = Violation("an effect", "none", exchange=answer.exchange)
            record.blame(attempt, answer, effect if answer.accepted else None)


def try_as_owner(record: Record, attempt: Attempt) -> bool:
    return attempt.operation in record.worked or (
        not _failures(record, [attempt], as_owner=True) and attempt.operation in record.worked
    )


def _failures(record: Record, attempts: Sequence[Attempt], *, as_owner: bool) -> list[_Write]:
    """Those that were refused, or that changed nothing of what they were to change."""
    is_disposal = attempts[0].family is DISPOSING
    where = Record(record.staging.bare(attempts[0].turn)) if is_disposal else record
    batch, failed = _Batch(where, attempts, as_owner=as_owner), []
    for write in batch.writes:
        if not (write.answer.accepted and batch.changes_meant_by(write)):
            failed.append(write)
            record.note_absence(write.attempt, write.answer)
        elif as_owner:
            record.worked.add(write.attempt.operation)
        else:
            record.note_success(write.attempt)
    return failed


def by_door(attempts: Sequence[Attempt]) -> list[list[Attempt]]:
    """REST and GraphQL write to the same subjects, so one look cannot tell them apart."""
    rest = [it for it in attempts if not it.family.over_graphql]
    return list(filter(None, [rest, [it for it in attempts if it.family.over_graphql]]))
