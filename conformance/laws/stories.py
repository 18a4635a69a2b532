"""One Hypothesis machine over all commands and callers. A failure shrinks to a few steps."""

from functools import cache
from typing import TYPE_CHECKING

from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule

from conformance.errors import Unsupported
from conformance.laws.chapters import findings_of, narrowed, open_scene, requirements_of
from conformance.laws.exploring import Story, explore, pick
from conformance.laws.findings import Findings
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
_picks = st.integers(0, 59)


def tell_stories(world: World, theme: Theme) -> None:
    selected = {requirement.id for requirement in world.run.selection.requirements()}
    chapter = theme.chapter
    # What the sweep has held against a narrower requirement is not held against this one too.
    swept = {
        symptom: id
        for each in CHAPTERS
        if chapter.requirements & selected.intersection(requirements_of(each)) - {theme.requirement}
        if world.run.selection.depth != "smoke"
        for symptom, id in findings_of(world, each).symptoms.items()
        if id in selected
    }
    concerns = {id for step in chapter.steps for id in step.claims} | selected
    concerns |= {query.for_data for query in chapter.doors}
    concerns = {id for id in concerns if catalogue()[id].level == "MUST"}
    world.recast()
    proofs: list[Findings] = []
    with world.judging_crashes(sparing=True):
        explore(
            world,
            lambda: _Machine(world, theme, swept, concerns, proofs),
            stories=theme.stories,
            steps=theme.length,
        )
    if not any(it.proven & (set(chapter.levels) or concerns) for it in proofs):
        for findings in proofs:
            for id in findings.blocked:
                findings.report(world, id)
        raise Unsupported("the backend offers none of these operations")


class _Machine(Story):
    def __init__(
        self,
        world: World,
        theme: Theme,
        swept: dict[str, str],
        concerns: set[str],
        proofs: list[Findings],
    ) -> None:
        super().__init__(world)
        self._theme, self._chapter, self._concerns = theme, narrowed(world, theme.chapter), concerns
        self._findings, self._swept = Findings(), swept
        proofs.append(self._findings)

    @initialize()
    def begin(self) -> None:
        if self.is_first:
            return
        self._scene = scene = open_scene(self.world, self._chapter, self._findings)
        scene.muted |= self._swept
        scene.selected |= {self._theme.requirement}
        furnish(scene, self._chapter.furnishing, self._chapter.furnished_kinds)
        self._step = Step(scene, self._chapter.kinds)
        judge_doors(scene, self._chapter.doors)
        self._expect_no_breach()

    # What is drawn never depends on a reply, so that a story can be shrunk.
    @rule(which=_picks, subject=_picks, caller=_picks, text=_picks)
    def act(self, which: int, subject: int, caller: int, text: int) -> None:
        if self.is_first:
            return
        scene, before, steps = self._scene, self._scene.state, self._chapter.steps
        # Most steps do not apply to a given state, so the next one that does is taken.
        for offset in range(len(steps)):
            command = self._varied(pick(steps, which + offset), subject, caller, text)
            if (exchange := self._step(command)) is not None:
                self.told.append(str(command))
                judge_doors(scene, self._chapter.doors, before, exchange)
                judge_levels(scene, self._chapter.levels, before, exchange)
                break
        self._expect_no_breach()

    def _varied(self, command: Command, subject: int, caller: int, text: int) -> Command:
        state, kind = self._scene.state, command.subject.kind
        if kind in _INTERCHANGEABLE:
            others = list(state.of(kind)) or [command.subject]
            new = Key(kind, f"story-{len(self.told)}")
            command = command.but(subject=new if command.creates else pick(others, subject))
        if (field := (self._theme.texts or {}).get(kind, "")) in command.fields:
            command = command.but(fields=command.fields | {field: self._text(text)})
        if "stranger" not in self._chapter.guests:
            return command
        part = pick(_CALLERS, caller)
        if level_of(state, part) < command.needs and command.operation:
            return command.by(part).refused(self._theme.requirement)
        return command.by(part if level_of(state, part) >= command.suffices else OWNER)

    def _text(self, number: int) -> str:
        if number % 3 == 2:
            return pick(list(BODIES.values()), number // 3)
        fake = _faker(pick(_LOCALES, number // 3))
        fake.seed_instance(f"{self.world.run.seed} {number}")
        return fake.text(20 + 40 * number)

    def _expect_no_breach(self) -> None:
        for id, breach in self._findings.breaches.items():
            if id in self._concerns:
                raise breach.recalled(self.world)


@cache
def _faker(locale: str) -> "Faker":
    from faker import Faker  # Slow to import, and most checks need none.

    return Faker(locale)
