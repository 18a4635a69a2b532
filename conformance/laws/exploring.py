"""Draws sequences of moves with Hypothesis, and shrinks the first that fails."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import Flaky

from conformance.errors import SetupFailed, Unjudged, Unsupported, Violation
from conformance.world.world import World

T = TypeVar("T")
_PATIENCE_FOR_SHRINKING = 3  # In multiples of the lag that one failing attempt may cost.
_LEAST_SHRINKING_SECONDS = 5
_MOST_DRAWS = 10_000
_LONGEST_BY_CHANCE = 12


class Move(NamedTuple):
    """Numbers to pick with. What is drawn never depends on a reply, so that it can be shrunk."""

    step: int
    subject: int
    caller: int
    text: int


def pick(choices: Sequence[T], number: int) -> T:
    return choices[number % len(choices)]


class _Stop(BaseException):
    """Not an Exception, so that Hypothesis neither retries nor shrinks it."""


def _stories(length: int) -> st.SearchStrategy[list[Move]]:
    moves = st.tuples(*[st.integers(0, 59)] * len(Move._fields)).map(Move._make)
    if length <= _LONGEST_BY_CHANCE:
        return st.lists(moves, min_size=1, max_size=length)
    # A list of any size is hardly ever long. This one shrinks as its moves become zeros.
    fixed = st.lists(moves, min_size=length, max_size=length)
    return fixed.map(lambda story: [move for move in story if any(move)])


def shortest_failure(
    world: World, play: Callable[[Sequence[Move]], None], *, stories: int, length: int
) -> Violation | None:
    """Play `stories` sequences of `length` moves each, or fewer if one fails."""
    failures: list[tuple[int, Violation]] = []
    allowance = max(_PATIENCE_FOR_SHRINKING * world.target.patience.lag, _LEAST_SHRINKING_SECONDS)
    stop_at, played, made = float("inf"), 0, set[Move]()

    @hypothesis.seed(world.random.getrandbits(64))
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=_MOST_DRAWS,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
        report_multiple_bugs=False,
        deadline=None,
        database=None,
    )
    @hypothesis.given(_stories(length))
    def attempt(story: list[Move]) -> None:
        nonlocal stop_at, played
        if time.monotonic() > stop_at or (played == stories and not failures):
            raise _Stop
        # Hypothesis begins with short draws, and varies earlier ones. Those are worth no request.
        if len(set(story) - made) < length and not failures:
            return
        played += 1
        made.update(story)
        try:
            play(story)
        except Violation as violation:
            stop_at = min(stop_at, time.monotonic() + allowance)
            failures.insert(0, (len(story), violation))
            raise
        except (SetupFailed, Unjudged, Unsupported) as error:
            raise _Stop from error

    try:
        with suppress(Violation, Flaky):
            attempt()
    except _Stop as stop:
        if stop.__cause__ and not failures:
            raise stop.__cause__ from None
    return min(failures, key=lambda it: it[0])[1] if failures else None
