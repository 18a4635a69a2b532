"""The results as Markdown tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import median

from loadtests.benchmark.bystander import Disturbance
from loadtests.benchmark.contenders import EMULATOR
from loadtests.benchmark.peers import Comparison, Samples
from loadtests.benchmark.reference import NAME

Medians = Mapping[str, float]  # By contender.


def of_peers(comparison: Comparison) -> str:
    rates, cpu_ms, costs = map(_medians, (comparison.rates, comparison.cpu_ms, comparison.costs))
    names = list(next(iter(rates.values())))
    rivals = {"Gitea": [name for name in names if name.startswith("Gitea")]}
    rivals |= {"emulator": [EMULATOR]} if EMULATOR in names else {}

    def ratios(row: Medians, best: Callable[[Iterable[float]], float]) -> list[str]:
        scores = ([row[name] for name in group if name in row] for group in rivals.values())
        return [f"{_number(row[NAME] / best(each))}x" if each else "" for each in scores]

    columns = [*names, *(f"Ratio to {rival}" for rival in rivals)]
    rate_rows = (
        [
            title,
            *(f"{_number(row[n])} ({_number(cpu_ms[title][n])})" for n in names),
            *ratios(row, max),
        ]
        for title, row in rates.items()
    )
    cost_rows = (
        [title, *(_number(row[n]) if n in row else "" for n in names), *ratios(row, min)]
        for title, row in costs.items()
    )
    return "\n\n".join(
        [
            _table(["Requests/s (CPU-ms each)", *columns], rate_rows),
            _table(["Less is better", *columns], cost_rows),
        ]
    )


def of_scaling(p95: Mapping[str, Mapping[str, float]]) -> str:
    def cells(base: float, *others: float) -> list[str]:
        return [_number(base), *(f"{_number(other)} ({other / base:.2f}x)" for other in others)]

    rows = ([title, *cells(*row.values())] for title, row in p95.items())
    return _table(["p95, ms", *next(iter(p95.values()))], rows)


def of_bystander(results: Mapping[str, Disturbance]) -> str:
    heading = ["Beside", "It lasts, ms", "Quiet write, ms", "Worst write, ms", "Ratio", "Peak, MB"]
    rows = (
        [title, *map(_number, it[:3]), f"{_number(it.ratio)}x", _number(it.peak_megabytes)]
        for title, it in results.items()
    )
    return _table(heading, rows)


def _medians(samples: Samples) -> dict[str, Medians]:
    return {
        title: {name: median(values) for name, values in row.items()}
        for title, row in samples.items()
    }


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 9.95 else f"{value:#.2g}"


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["--:"] * (len(heading) - 1)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (heading, rule, *rows))
