"""Searches for the most agents that a backend serves within budget, and says what ended it."""

from collections.abc import Callable
from itertools import takewhile

from loadtests.report.model import Ramp, Step, Verdict

_DOUBLINGS = 6  # From the first step to the ceiling.
_PRECISION = 0.15


def climb(ceiling: int, attempt: Callable[[int], Verdict]) -> None:
    """Double until a step fails, then halve the gap. A step in doubt ends the search."""
    held, failed = 0, None
    agents = max(1, ceiling >> _DOUBLINGS)
    while (verdict := attempt(agents)) != "could-not-judge":
        if verdict == "passed":
            held = agents
        else:
            failed = agents
        if held == ceiling or (failed and failed - held <= max(1, _PRECISION * held)):
            return
        agents = (held + failed) // 2 if failed else min(2 * agents, ceiling)


def conclude(ceiling: int, steps: list[Step], with_throughput: Callable[[int], Step]) -> Ramp:
    """A step has held only if all below it passed.

    Few agents make few requests, so only the highest such step owes the throughput. It is replaced
    in `steps` by `with_throughput` of its index and, if it then fails, so is the next one down.
    """
    ascending = sorted(range(len(steps)), key=lambda index: steps[index].agents)
    held = list(takewhile(lambda index: steps[index].verdict == "passed", ascending))
    last = next((steps[index] for index in ascending[len(held) :]), None)
    if last and last.verdict == "could-not-judge":
        sustained = steps[held[-1]].agents if held else 0
        breached = min((step.agents for step in steps if step.verdict == "failed"), default=None)
        return Ramp(ceiling, sustained, breached, doubted=last.agents, ended_by=last.doubts)
    sustained, too_slow = 0, []
    for index in reversed(held):
        step = steps[index] = with_throughput(index)
        if step.verdict == "passed":
            sustained = step.agents
            break
        too_slow.append(step)
    if too_slow:  # If none had the throughput, the highest had the best chance of it.
        last = too_slow[-1] if sustained else too_slow[0]
    if last is None:
        return Ramp(ceiling, sustained, breached=None, doubted=None)
    return Ramp(ceiling, sustained, last.agents, None, [*last.violations, *last.breaches])
