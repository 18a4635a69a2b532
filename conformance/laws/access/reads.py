"""A caller is shown what the owner is, or else nothing at all."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from conformance.laws.access.attempts import Attempt, Record
from conformance.laws.findings import violation_for
from conformance.laws.reads import Reading, ours, read
from conformance.laws.writes import until
from conformance.model.access.families import Case
from conformance.model.access.trials import ANONYMOUS
from conformance.model.derived import with_derived
from conformance.model.differences import Difference
from conformance.model.query import Query
from conformance.model.state import OWNER, Key, Missing, State


def judge_reads(record: Record, attempts: Sequence[Attempt]) -> None:
    record.scene.forget()
    view = with_derived(record.scene.state)
    for attempt in attempts:
        with record.trying(attempt):
            reader = _Reader(record, attempt, view)
            (reader.expect_shown if attempt.demand.allows else reader.expect_hidden)()


def try_as_owner(record: Record, attempt: Attempt) -> None:
    with record.trying(attempt):
        _Reader(record, attempt, with_derived(record.scene.state)).works()


class _Reader:
    def __init__(self, record: Record, attempt: Attempt, view: State) -> None:
        self._record, self._attempt, self._view = record, attempt, view
        self._query = attempt.family.reads[attempt.position]
        self._filters = attempt.family.filters or attempt.family.over_graphql

    def expect_shown(self) -> None:
        record, attempt = self._record, self._attempt
        reading = self._read(attempt.turn.part)
        is_optional = attempt.turn.part == ANONYMOUS and self._query.offer is not None
        if is_optional and reading.listing.answer.refused:
            return  # A backend that may lack a read may also want a token for it.
        if _flaws(reading) and attempt.demand.requirements:
            owners = _flaws(self._read(OWNER)).keys()
            reading = self._read(attempt.turn.part, lambda it: _flaws(it).keys() <= owners)
            for flaw in (it for place, it in _flaws(reading).items() if place not in owners):
                detail = violation_for(flaw, self._view, reading.exchange) if flaw else None
                record.blame(attempt, reading.listing.answer, detail)
        if reading.listing.things is None:
            record.note_absence(attempt, reading.listing.answer)
        else:
            record.note_success(attempt)

    def expect_hidden(self) -> None:
        record, attempt = self._record, self._attempt
        if self._query.lags and self._filters:
            self.works()  # Until it shows, its absence means nothing.
        reading = self._read(attempt.turn.part)
        answer = reading.listing.answer
        if self._shows(reading):
            record.blame(attempt, answer)
        elif answer.refused or (answer.accepted and self._filters):
            record.refused.append((attempt, answer))
        elif self.works():
            record.blame(attempt, answer)

    def works(self) -> bool:
        record, attempt = self._record, self._attempt
        if attempt.operation not in record.worked:
            is_due = self._query.offer is None  # An optional search may never find it.
            reading = self._read(OWNER, lambda it: not is_due or it.listing.things != [])
            if self._shows(reading) or not (reading.listing.things is None or self._filters):
                record.worked.add(attempt.operation)
            else:
                record.note_absence(attempt, reading.listing.answer)
        return attempt.operation in record.worked

    def _read(self, part: str, is_final: Callable[[Reading], bool] = lambda _: True) -> Reading:
        scene, query = self._record.scene, self._query.by(part)
        if part != OWNER and self._attempt.demand.case is Case.ELSEWHERE:
            home = self._record.staging.home(part)
            query = replace(query, path=lambda *its: {**self._query.path(*its), **home})
        subject = _subject(query, self._view)

        def anew() -> Reading:
            scene.forget()
            return read(scene, self._view, query, subject)

        reading = read(scene, self._view, query, subject)
        return until(scene, anew, is_final) if query.lags and not is_final(reading) else reading

    def _shows(self, reading: Reading) -> bool:
        listing = reading.listing
        things = ours(self._record.scene, reading.query, listing.things or [])
        return bool(things or listing.total or self._record.holds_the_secret(listing.answer))


def _subject(query: Query, view: State) -> Key:
    """The first that it can be asked about."""
    for subject in query.subjects(view):
        with suppress(Missing):
            query.request(view, subject, query.chosen())
            return subject
    raise Missing(Key(query.about))


def _flaws(reading: Reading) -> dict[object, Difference | None]:
    if reading.listing.things is None:
        return {"refused": None}
    return {(it.key, it.field): it for it in (*reading.wrong_things, *reading.wrong_fields)}
