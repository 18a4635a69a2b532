"""The geometry of the page's line plots. The template draws them as SVG."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import ceil, floor, log10

from loadtests.report.model import Moment, Report, Step

LEFT, RIGHT, TOP, BOTTOM = 72, 540, 12, 212
_TICKS = 5

Rows = Sequence[tuple[float, Mapping[str, float | None]]]  # An x, and each series' value there.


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
    moments, limits = step.timelines[name], report.budgets.operations[name].limits
    rows = [(moment.at, moment.latencies) for moment in moments]
    values = [*limits.values(), *_values(rows)]
    decades = range(ceil(log10(min(values))) - 1, floor(log10(max(values))) + 2)
    y_axis = _Axis([10.0**decade for decade in decades], BOTTOM, TOP, log10)
    x_axis = _x_axis(rows)
    return replace(
        _plot(f"{name}, ms", "seconds", rows, y_axis),
        budgets={label: (limit, y_axis.place(limit)) for label, limit in limits.items()},
        errors=[(x_axis.place(moment.at), moment) for moment in moments if moment.failed],
        is_over_budget=bool(step.operations[name].over(limits)),
    )


def plots_over_time(step: Step) -> list[Plot]:
    throughput = [
        (it.at, {"served": it.served, "failed": it.failed, "rate-limited": it.rate_limited})
        for it in step.timeline
    ]
    return [
        _plot("Latency, ms", "seconds", [(it.at, it.latencies) for it in step.timeline]),
        _plot("Requests per second", "seconds", throughput),
    ]


def plots_over_agents(report: Report) -> list[Plot]:
    steps = sorted(report.stages, key=lambda step: step.agents)
    latency = [
        (step.agents, {label: it.value for label, it in step.total.latencies.items()})
        for step in steps
    ]
    throughput = [(step.agents, {"served": step.total.throughput.value}) for step in steps]
    return [
        _plot("Latency, ms", "agents", latency),
        _plot("Requests per second", "agents", throughput),
    ]


def _plot(title: str, across: str, rows: Rows, y_axis: _Axis | None = None) -> Plot:
    x_axis = _x_axis(rows)
    y_axis = y_axis or _Axis(_ticks(max(_values(rows), default=0)), BOTTOM, TOP)
    names = dict.fromkeys(name for _, row in rows for name, y in row.items() if y)
    series = {
        name: [
            (x_axis.place(x), y_axis.place(y))
            for x, row in rows
            if (y := row.get(name)) is not None
        ]
        for name in names
    }
    return Plot(title, across, x_axis.labels(), y_axis.labels(), series)


def _x_axis(rows: Rows) -> _Axis:
    return _Axis(_ticks(max((x for x, _ in rows), default=0)), LEFT, RIGHT)


def _values(rows: Rows) -> list[float]:
    return [y for _, row in rows for y in row.values() if y]


def _ticks(highest: float) -> list[float]:
    """From zero to `highest` or just beyond, in round steps."""
    rough = (highest or 1) / _TICKS
    power = 10.0 ** floor(log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    return [step * n for n in range(ceil((highest or 1) / step) + 1)]
