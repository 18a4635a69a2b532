"""Drawn sequences of all commands, by any caller. A failure shrinks to a few steps in words."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from conformance.client.expect import expect
from conformance.client.git import Git, Store
from conformance.client.wiki import pages_in
from conformance.errors import Violation
from conformance.laws import chapters
from conformance.laws.exploring import Move, pick, shortest_failure
from conformance.laws.findings import Breach, Findings
from conformance.laws.levels import judge_levels
from conformance.laws.reads import judge_doors
from conformance.laws.writes import Step, furnish
from conformance.model.command import Command
from conformance.model.derived import level_of
from conformance.model.state import OWNER, Key
from conformance.model.sweep import CHAPTERS
from conformance.model.sweep.stories import Theme
from conformance.model.texts import BODIES
from conformance.spec.catalogue import catalogue
from conformance.world.world import World

if TYPE_CHECKING:
    from faker import Faker

_LOCALES = ("en_US", "zh_CN", "ja_JP", "ru_RU", "ar_AA", "th_TH", "el_GR")
_CALLERS = (OWNER, OWNER, OWNER, "bob", "bob", "stranger")
_INTERCHANGEABLE = ("issue", "comment")


def findings_of(world: World, theme: Theme) -> Findings:
    """Several requirements may rest on one theme, so a run tells its stories once."""
    return world.ledger.once(
        f"stories-{theme.requirements[0]}", lambda: _Teller(world, theme).tell(), Findings
    )


class _Breached(Violation):
    def __init__(self, requirement: str, breach: Breach) -> None:
        super().__init__(breach.expected, breach.got)
        self.requirement, self.breach = requirement, breach


class _Teller:
    def __init__(self, world: World, theme: Theme) -> None:
        self._world, self._theme, self._findings = world, theme, Findings()
        self._chapter = chapter = chapters.narrowed(world, theme.chapter)
        selected = {requirement.id for requirement in world.run.selection.requirements()}
        self._own = [id for id in theme.requirements if id in selected]
        narrower = chapter.requirements & selected - {*self._own}
        # Without the sweep, which takes each step once, only chance brings a step up.
        self._stories = world.effort(smoke=1, standard=1 if narrower else 8, deep=12)
        # What the sweep has held against a narrower requirement is not held against these too.
        self._swept = {
            symptom: id
            for each in CHAPTERS
            if narrower.intersection(chapters.requirements_of(each))
            if world.run.selection.depth != "smoke"
            for symptom, id in chapters.findings_of(world, each).symptoms.items()
            if id in selected
        }
        concerns = {id for step in chapter.steps for id in step.claims} | selected
        concerns |= {query.for_data for query in chapter.doors}
        self._concerns = {id for id in concerns if catalogue()[id].level == "MUST"}

    def tell(self) -> Findings:
        world, findings, length = self._world, self._findings, self._theme.length
        world.recast()
        with world.judging_crashes(sparing=True), chapters.recording(world, findings, self._own):
            failure = shortest_failure(
                world,
                self._play,
                stories=self._stories,
                length=world.effort(smoke=length, standard=length, deep=length * 3),
            )
            if isinstance(failure, _Breached):
                findings.breaches[failure.requirement] = failure.breach
            elif failure:
                findings.breaches[self._own[0]] = Breach.of(world, failure)
        return findings

    def _play(self, story: Sequence[Move]) -> None:
        chapter, found = self._chapter, Findings()
        self._told: list[str] = []
        with chapters.own_loans(self._world):
            self._world.at_exit.callback(self._world.tidy)
            self._scene = scene = chapters.open_scene(self._world, chapter, found)
            scene.muted |= self._swept
            furnish(scene, chapter.furnishing, chapter.furnished_kinds)
            step = Step(scene, chapter.kinds)
            judge_doors(scene, chapter.doors)
            self._expect_no_breach()
            for number, move in enumerate(story, start=1):
                steps = self._theme.opening if number == 1 else ()
                self._take(step, steps or chapter.steps, move, is_last=number == len(story))
                self._expect_no_breach()
            if self._theme.ends_with_a_clone:
                self._judge_clone()
                self._expect_no_breach()
        for cause in list(found.blocked.values())[:1]:
            self._findings.blocked = dict.fromkeys(self._own, cause)
        if found.proven & self._concerns:
            self._findings.proven |= found.proven if chapter.levels else {*self._own}

    def _take(self, step: Step, steps: Sequence[Command], move: Move, *, is_last: bool) -> None:
        """Most steps do not apply to a given state, so the next one that does is taken."""
        scene, before, chapter = self._scene, self._scene.state, self._chapter
        for offset in range(len(steps)):
            command = self._varied(pick(steps, move.step + offset), move)
            if (exchange := step(command, is_last=is_last)) is not None:
                self._told.append(str(command))
                judge_doors(scene, chapter.doors, before, exchange)
                judge_levels(scene, chapter.levels, before, exchange)
                return

    def _judge_clone(self) -> None:
        scene = self._scene
        if self._theme.opening[0].name not in scene.served:
            return  # Without a push, the backend may have no Git for its wikis.
        clone = Git(self._world, scene.doors.agents[OWNER]).clone(scene.repo(), Store.WIKI)
        pages = {it["slug"]: it.get("body") for it in scene.state.of("page").values()}
        try:
            expect("the pages in a clone", pages_in(clone)).equals(pages)
        except Violation as violation:
            scene.blame(self._own[0], violation)

    def _varied(self, command: Command, move: Move) -> Command:
        state, kind = self._scene.state, command.subject.kind
        if kind in _INTERCHANGEABLE:
            things, wanted = state.of(kind), command.fields.get("state")
            # Closing what is closed shows little.
            others = [key for key, it in things.items() if not wanted or it.get("state") != wanted]
            others = others or [command.subject]
            new = Key(kind, f"story-{len(self._told)}")
            command = command.but(subject=new if command.creates else pick(others, move.subject))
        if (field := (self._theme.texts or {}).get(kind, "")) in command.fields:
            command = command.but(fields=command.fields | {field: self._text(move.text)})
        if "stranger" not in self._chapter.guests:
            return command
        part = pick(_CALLERS, move.caller)
        if level_of(state, part) < command.needs and command.operation:
            return command.by(part).refused(self._own[0])
        return command.by(part if level_of(state, part) >= command.suffices else OWNER)

    def _text(self, number: int) -> str:
        if number % 3 == 2:
            return pick(list(BODIES.values()), number // 3)
        fake = _faker(pick(_LOCALES, number // 3))
        fake.seed_instance(f"{self._world.run.seed} {number}")
        return fake.text(20 + 40 * number)

    def _expect_no_breach(self) -> None:
        for id, breach in self._scene.findings.breaches.items():
            if id in self._concerns:
                breach.story = [f"{n}. {step}" for n, step in enumerate(self._told, start=1)]
                raise _Breached(id if id in self._own else self._own[0], breach)


@cache
def _faker(locale: str) -> "Faker":
    from faker import Faker  # Slow to import, and most checks need none.

    return Faker(locale)
