"""The geometry of the page's line plots. The template draws them as SVG."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil, floor, log10

from loadtests.report.model import Moment, Report, Step

LEFT, RIGHT, TOP, BOTTOM = 72, 540, 12, 212
_TICKS = 5

Values = Sequence[float | None]


@dataclass(frozen=True)
class Plot:
    title: str
    across: str
    x_ticks: dict[str, float]
    y_ticks: dict[str, float]
    series: dict[str, list[tuple[float, float]]]
    budgets: dict[str, tuple[float, float]] = field(default_factory=dict)  # The limit, and its y.
    errors: list[tuple[float, Moment]] = field(default_factory=list)  # Each with its x.
    is_over_budget: bool = False


@dataclass(frozen=True)
class _Axis:
    ticks: list[float]
    start: float
    end: float
    scale: Callable[[float], float] = float

    def place(self, value: float) -> float:
        low, high = self.scale(self.ticks[0]), self.scale(self.ticks[-1])
        share = (self.scale(max(value, self.ticks[0])) - low) / (high - low)
        return round(self.start + (self.end - self.start) * share, 1)

    def labels(self) -> dict[str, float]:
        return {f"{tick:,.10g}": self.place(tick) for tick in self.ticks}


def plots_of_operations(report: Report, step: Step) -> list[Plot]:
    """Those in trouble come first."""
    plots = [_plot_of_operation(report, step, name) for name in step.timelines]
    return sorted(plots, key=lambda plot: (not plot.is_over_budget, not plot.errors))


def _plot_of_operation(report: Report, step: Step, name: str) -> Plot:
    """The scale is logarithmic, since a budget may be a thousand times the latency."""
    moments, figures = step.timelines[name], step.operations[name]
    budget = report.budgets.operations[name]
    limits = {"p95": budget.p95_ms, "p99": budget.p99_ms}
    measured = {"p95": figures.p95_ms, "p99": figures.p99_ms}
    times, latency = [moment.at for moment in moments], _latency(moments)
    values = [*limits.values(), *(y for ys in latency.values() for y in ys if y)]
    decades = range(ceil(log10(min(values))) - 1, floor(log10(max(values))) + 2)
    x_axis = _Axis(_ticks(max(times, default=0)), LEFT, RIGHT)
    y_axis = _Axis([10.0**decade for decade in decades], BOTTOM, TOP, log10)
    return Plot(
        f"{name}, ms",
        "seconds",
        x_axis.labels(),
        y_axis.labels(),
        _points(x_axis, y_axis, times, latency),
        budgets={label: (limit, y_axis.place(limit)) for label, limit in limits.items()},
        errors=[(x_axis.place(moment.at), moment) for moment in moments if moment.failed],
        is_over_budget=any(it and it.value > limits[label] for label, it in measured.items()),
    )


def _latency(moments: list[Moment]) -> dict[str, Values]:
    return {
        "p50": [moment.p50_ms for moment in moments],
        "p95": [moment.p95_ms for moment in moments],
        "p99": [moment.p99_ms for moment in moments],
    }


def plots_over_time(step: Step) -> list[Plot]:
    moments = step.timeline
    times, latency = [moment.at for moment in moments], _latency(moments)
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
    x_axis = _Axis(_ticks(max(xs, default=0)), LEFT, RIGHT)
    highest = max((y for ys in series.values() for y in ys if y), default=0)
    y_axis = _Axis(_ticks(highest), BOTTOM, TOP)
    points = _points(x_axis, y_axis, xs, series)
    return Plot(title, across, x_axis.labels(), y_axis.labels(), points)


def _points(
    x_axis: _Axis, y_axis: _Axis, xs: Sequence[float], series: Mapping[str, Values]
) -> dict[str, list[tuple[float, float]]]:
    return {
        name: [
            (x_axis.place(x), y_axis.place(y)) for x, y in zip(xs, ys, strict=True) if y is not None
        ]
        for name, ys in series.items()
        if any(ys)
    }


def _ticks(highest: float) -> list[float]:
    """From zero to `highest` or just beyond, in round steps."""
    rough = (highest or 1) / _TICKS
    power = 10.0 ** floor(log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    return [step * n for n in range(ceil((highest or 1) / step) + 1)]
