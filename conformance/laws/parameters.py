"""Law 3: a read is right under any combination of its parameters, and changes nothing."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress

from conformance.laws.findings import violation_for
from conformance.laws.looking import look
from conformance.laws.reads import (
    Reading,
    disorder,
    judge_fields,
    judge_reading,
    ours,
    read,
    settled_reading,
)
from conformance.laws.scene import Scene
from conformance.model.combining import every_pair, every_pair_and_triple
from conformance.model.derived import with_derived
from conformance.model.differences import between
from conformance.model.query import Choice, Query
from conformance.model.state import Key, Missing, resolved


def judge_parameters(scene: Scene, queries: Sequence[Query], kinds: Collection[str]) -> None:
    """The queries are of one area, so one look at the end tells whether any changed the state."""
    trials = [trial for query in queries if (trial := _vary(scene, query, kinds))]
    for trial in trials[-1:]:
        trial.state_held(None)


def _vary(scene: Scene, query: Query, kinds: Collection[str]) -> "_Trial | None":
    """Each choice alone, then those that work in combination, and each through small pages."""
    trial = None
    view = with_derived(scene.state)
    with suppress(Missing, ValueError):

        def size(subject: Key) -> int:
            with suppress(Missing):
                return len(query.shows(view, subject))
            return 0

        subject = max(query.subjects(view), key=size)
        plain = settled_reading(scene, view, query, subject)
        if judge_reading(scene, plain, view) and plain.expected:
            trial = _Trial(scene, query, subject, kinds, plain)
            trial.run()
        elif breach := scene.findings.breaches.get(query.for_data):
            scene.block(query.requirements_of_choices, (query.for_data, breach))
    scene.block(query.requirements_of_choices, scene.why_no(query.shape.kind))
    return trial


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


class _Trial:
    def __init__(
        self, scene: Scene, query: Query, subject: Key, kinds: Collection[str], plain: Reading
    ) -> None:
        self._scene, self._query, self._subject, self._kinds = scene, query, subject, kinds
        self._plain, self._view = plain, with_derived(scene.state)

    def run(self) -> None:
        query, depth = self._query, self._scene.world.run.selection.depth
        working = [self._working(parameter[1:]) for parameter in query.parameters]
        combined = query.combined or query.for_reading
        if combined in self._scene.selected and depth != "smoke":
            pairs = every_pair(query, self._view, self._subject, working)
            for choices in every_pair_and_triple(working) if depth == "deep" else pairs:
                self._judge(combined, choices)
        if query.paged and not query.shared:
            each = self._scene.world.effort(smoke=1, standard=2, deep=None)
            self._judge_pages([choice for parameter in working for choice in parameter[:each]])

    def _working(self, choices: Sequence[Choice]) -> list[Choice]:
        """Judge each alone. A backend may lack an optional one, but may not get it wrong."""
        scene, query, readings = self._scene, self._query, {}
        for choice in choices:
            with suppress(Missing):
                reading = self._read([choice])
                is_suspect = not choice.alone and (choice.order or reading.wrong_things)
                if not is_suspect or self._plain_answer_held(reading):
                    readings[choice] = reading
        working = []
        for choice, reading in readings.items():
            requirement = choice.requirement or query.for_reading
            is_refused = reading.listing.things is None
            if not (is_refused or reading.wrong_things):
                scene.findings.proven |= {requirement, choice.offer or requirement}
                judge_fields(scene, reading, self._view)
                working += [] if choice.alone else [choice]
                continue
            others = [it.order for other, it in readings.items() if other is not choice]
            if choice.offer is not None and (
                reading.listing.answer.refused or self._is_ignored(choice, reading, others)
            ):
                requirement = requirement if self._works_bare(choice, reading) else choice.offer
            self._blame(requirement, reading, choice.offer)
        return working

    def _is_ignored(self, choice: Choice, reading: Reading, others: list[list[Key]]) -> bool:
        """An unknown filter may also be taken for a name that nothing has, or for words."""
        shown, plain = (
            ours(self._scene, self._query, it.listing.things or []) for it in (reading, self._plain)
        )
        if choice.order and len(shown) == len(plain):
            return reading.order in (self._plain.order, self._plain.order[::-1], *others)
        words = _words(resolved(choice.params.get("q", ""), self._view))
        worded = [it for it in plain if words & _words(f"{it.get('title')} {it.get('body')}")]
        is_worded = len(shown) == len(worded) and all(it in worded for it in shown)
        return not reading.listing.things or len(shown) == len(plain) or is_worded

    def _works_bare(self, choice: Choice, reading: Reading) -> bool:
        """Whether a choice that was ignored works without what is otherwise always sent."""
        scene, query = self._scene, self._query
        has_company = any(it.params for it in query.chosen(choice) if it is not choice)
        is_whole = len(ours(scene, query, reading.listing.things or [])) == len(self._plain.order)
        if not (is_whole and has_company):
            return False
        bare = read(scene, self._view, query, self._subject, [choice])
        if choice.order:
            shared = [it for it in reading.order if it in bare.order]
            wrong = (disorder(query, [choice], bare.expected, it) for it in (bare.order, shared))
            return list(map(bool, wrong)) == [False, True]
        without = read(scene, self._view, query, self._subject, [])
        left = ours(scene, query, bare.listing.things or [])
        return not bare.listing.answer.refused and len(left) < len(without.order)

    def _judge_pages(self, working: list[Choice]) -> None:
        query = self._query
        requirement = query.paging or query.for_reading
        small = 2 if len(self._plain.expected) > 2 else 1
        # A backend that lacks paging has requirements of its own for that.
        if self._read([], small).listing.longest_page > small:
            return
        self._judge(requirement, [], small)
        # If only filtered pages are wrong, the filter is applied after the list is cut.
        is_sound = requirement not in self._scene.findings.breaches
        for choice in working:
            count = len(query.answer(self._view, self._subject, query.chosen(choice)))
            is_own = is_sound and query.combined in self._scene.selected and not choice.order
            self._judge(query.combined if is_own else requirement, [choice], count // 2 + 1)

    def _judge(self, requirement: str, choices: Sequence[Choice], page_size: int = 100) -> None:
        reading = self._read(choices, page_size)
        if reading.listing.things is not None and not reading.wrong_things:
            self._scene.findings.proven.add(requirement)
            judge_fields(self._scene, reading, self._view)
        elif requirement not in self._scene.findings.breaches and self.state_held(reading.exchange):
            self._blame(requirement, reading)

    def _read(self, choices: Sequence[Choice], page_size: int = 100) -> Reading:
        chosen = self._query.chosen(*choices)
        return read(self._scene, self._view, self._query, self._subject, chosen, page_size)

    def _plain_answer_held(self, after: Reading) -> bool:
        """One request tells whether a look at the whole state is called for."""
        self._scene.forget()
        again = self._read([])
        same = again.order == self._plain.order and again.wrong_fields == self._plain.wrong_fields
        return same or self.state_held(after.exchange)

    def state_held(self, culprit: int | None) -> bool:
        scene, before = self._scene, self._scene.state
        observed = look(scene, before, self._kinds, (Key(self._query.shape.kind), self._subject))
        changes = between(before, before, observed)
        scene.findings.proven.add(self._query.for_reading)
        for change in changes[:1]:
            violation = violation_for(
                change, before, scene.read_at.get(change.key), ", after a read,"
            )
            scene.blame(self._query.for_reading, violation, cause=culprit)
            scene.become(observed)
            self._view = with_derived(observed)
            self._plain = self._read([])
        return not changes

    def _blame(self, requirement: str, reading: Reading, offer: str | None = None) -> None:
        if reading.listing.things is None:
            violation = reading.listing.answer.violation("an answer")
        else:
            violation = violation_for(reading.wrong_things[0], self._view, reading.exchange)
        self._scene.blame(requirement, violation, offer=offer)
