"""Searches for the most agents that a backend sustains within budget."""

from collections.abc import Callable

from loadtests.report.model import Ramp, Step

_DOUBLINGS = 6  # From the first step to the ceiling.
_PRECISION = 0.15


def climb(ceiling: int, attempt: Callable[[int], Step]) -> Ramp:
    """Double until a budget is breached, then halve the gap. A step in doubt ends the search."""
    sustained, breached = 0, None
    agents = max(1, ceiling >> _DOUBLINGS)
    while True:
        verdict = attempt(agents).verdict
        if verdict == "could-not-judge":
            return Ramp(ceiling, sustained, breached, doubted=agents)
        if verdict == "passed":
            sustained = agents
        else:
            breached = agents
        if sustained == ceiling or (breached and _is_close(sustained, breached)):
            return Ramp(ceiling, sustained, breached, doubted=None)
        agents = (sustained + breached) // 2 if breached else min(2 * agents, ceiling)


def _is_close(sustained: int, breached: int) -> bool:
    return breached - sustained <= max(1, _PRECISION * sustained)
