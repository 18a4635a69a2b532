"""Runs a state machine against the backend, and tells its shortest failure as a story."""

import sys
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import hypothesis
from hypothesis.errors import Flaky
from hypothesis.stateful import RuleBasedStateMachine, run_state_machine_as_test

from conformance.errors import SetupFailed, Unjudged, Unsupported, Violation
from conformance.world.world import World

T = TypeVar("T")
_PATIENCE_FOR_SHRINKING = 3  # In multiples of the lag that one failing attempt may cost.
_LEAST_SHRINKING_SECONDS = 5


def pick(choices: Sequence[T], number: int) -> T:
    return choices[number % len(choices)]


class Story(RuleBasedStateMachine):
    """One example. Its rules add to `told` what they do, in words that a report can show."""

    def __init__(self, world: World) -> None:
        super().__init__()
        self.world = world
        self.told: list[str] = []
        self.is_first = False  # That one is the simplest whatever the seed, and worth no request.
        self.on_end: Callable[[Story, BaseException | None], None] = lambda story, error: None

    def teardown(self) -> None:
        self.on_end(self, sys.exception())
        self.world.tidy()


class _Stop(BaseException):
    """Not an Exception, so that Hypothesis neither retries nor shrinks it."""


class _Exploration:
    def __init__(self, world: World, begin: Callable[[], Story]) -> None:
        self._world = world
        self._begin = begin
        self._stop_at = float("inf")
        self._has_begun = False
        self.steps = 0
        self.shortest: tuple[list[str], Violation] | None = None

    def next_story(self) -> Story:
        if time.monotonic() > self._stop_at:
            raise _Stop
        try:
            story = self._begin()
        except (SetupFailed, Unjudged, Unsupported) as error:
            raise _Stop from error
        story.on_end, story.is_first = self._ended, not self._has_begun
        self._has_begun = True
        return story

    def _ended(self, story: Story, error: BaseException | None) -> None:
        self.steps += len(story.told)
        if isinstance(error, SetupFailed | Unjudged | Unsupported):
            raise _Stop from error
        if not isinstance(error, Violation):
            return
        allowance = _PATIENCE_FOR_SHRINKING * self._world.target.patience.lag
        self._stop_at = min(
            self._stop_at, time.monotonic() + max(allowance, _LEAST_SHRINKING_SECONDS)
        )
        if self.shortest is None or len(story.told) <= len(self.shortest[0]):
            last = len(self._world.transcript.exchanges) - 1
            exchange = last if error.exchange is None else error.exchange
            violation = Violation(error.expected, error.got, exchange=exchange)
            violation.routes = error.routes
            self.shortest = story.told, violation


def explore(world: World, begin: Callable[[], Story], *, stories: int, steps: int) -> None:
    """`stories` is the number at the standard depth."""
    exploration = _Exploration(world, begin)
    settings = hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=1 + world.effort(smoke=1, standard=stories, deep=stories * 12),
        stateful_step_count=world.effort(smoke=steps, standard=steps, deep=steps * 2),
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
        report_multiple_bugs=False,
        deadline=None,
        database=None,
    )

    @hypothesis.seed(world.random.getrandbits(64))
    def factory() -> Story:
        return exploration.next_story()

    try:
        run_state_machine_as_test(factory, settings=settings)  # type: ignore[arg-type]
    except (_Stop, Violation, Flaky) as end:
        if exploration.shortest is None:
            raise end.__cause__ or end from None
    world.measurements["steps"] = exploration.steps
    if exploration.shortest:
        told, violation = exploration.shortest
        violation.add_note("\n".join(f"{n}. {step}" for n, step in enumerate(told, start=1)))
        raise violation
