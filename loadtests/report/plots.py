"""The geometry of the page's line plots. The template draws them as SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

from loadtests.report.model import Report, Step

LEFT, RIGHT, TOP, BOTTOM = 56, 540, 12, 212
_TICKS = 5

Values = Sequence[float | None]


@dataclass(frozen=True)
class Plot:
    title: str
    across: str
    x_ticks: dict[str, float]
    y_ticks: dict[str, float]
    series: dict[str, list[tuple[float, float]]]


def plots_over_time(step: Step) -> list[Plot]:
    moments = step.timeline
    times = [moment.at for moment in moments]
    latency = {
        "p50": [moment.p50_ms for moment in moments],
        "p95": [moment.p95_ms for moment in moments],
        "p99": [moment.p99_ms for moment in moments],
    }
    throughput = {
        "served": [moment.served for moment in moments],
        "failed": [moment.failed for moment in moments],
        "rate-limited": [moment.rate_limited for moment in moments],
    }
    return [
        _plot("Latency, ms", "seconds", times, latency),
        _plot("Requests per second", "seconds", times, throughput),
    ]


def plots_over_agents(report: Report) -> list[Plot]:
    stages = sorted(report.stages, key=lambda step: step.agents)
    agents, totals = [step.agents for step in stages], [step.total for step in stages]
    latency = {
        "p50": [total.p50_ms.value if total.p50_ms else None for total in totals],
        "p95": [total.p95_ms.value if total.p95_ms else None for total in totals],
        "p99": [total.p99_ms.value if total.p99_ms else None for total in totals],
    }
    throughput = {"served": [total.throughput.value for total in totals]}
    return [
        _plot("Latency, ms", "agents", agents, latency),
        _plot("Requests per second", "agents", agents, throughput),
    ]


def _plot(title: str, across: str, xs: Sequence[float], series: Mapping[str, Values]) -> Plot:
    x_ticks = _ticks(max(xs, default=0))
    y_ticks = _ticks(max((y for ys in series.values() for y in ys if y), default=0))

    def x_of(value: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * value / x_ticks[-1], 1)

    def y_of(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * value / y_ticks[-1], 1)

    return Plot(
        title,
        across,
        {f"{tick:,g}": x_of(tick) for tick in x_ticks},
        {f"{tick:,g}": y_of(tick) for tick in y_ticks},
        {
            name: [(x_of(x), y_of(y)) for x, y in zip(xs, ys, strict=True) if y is not None]
            for name, ys in series.items()
            if any(ys)
        },
    )


def _ticks(highest: float) -> list[float]:
    """From zero to `highest` or just beyond, in round steps."""
    rough = (highest or 1) / _TICKS
    power = 10.0 ** floor(log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    return [step * n for n in range(ceil((highest or 1) / step) + 1)]
