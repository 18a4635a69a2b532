"""Turns samples into figures, each with the range that chance alone allows."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import ceil, floor, sqrt
from statistics import NormalDist

from loadtests.journal import Sample
from loadtests.report.model import Estimate, Figures, Moment, SearchLag

_Z = NormalDist().inv_cdf(0.995)  # Two-sided, 99%.
_MOST_MOMENTS = 120
_MOST_PROBLEMS = 5


def summarize(samples: Sequence[Sample], seconds: float) -> Figures:
    """Latencies are those of served requests: a quick refusal must not pass for speed."""
    served = sorted(sample.ms for sample in samples if sample.outcome == "served")
    problems = Counter(sample.problem for sample in samples if sample.outcome == "failed")
    failed = problems.total()
    return Figures(
        served=len(served),
        failed=failed,
        rate_limited=len(samples) - len(served) - failed,
        throughput=rate(len(served), seconds),
        error_rate=proportion(failed, len(served) + failed),
        p50_ms=percentile(served, 0.50),
        p95_ms=percentile(served, 0.95),
        p99_ms=percentile(served, 0.99),
        problems=dict(problems.most_common(_MOST_PROBLEMS)),
    )


def timeline(samples: Sequence[Sample], seconds: float) -> list[Moment]:
    """Equal slices of about a second, or longer in a long run."""
    if not seconds:
        return []
    count = min(max(1, round(seconds)), _MOST_MOMENTS)
    width = seconds / count
    slices: dict[int, list[Sample]] = defaultdict(list)
    for sample in samples:
        slices[min(int(sample.at / width), count - 1)].append(sample)
    return [_moment((n + 1) * width, width, summarize(slices[n], width)) for n in range(count)]


def _moment(end: float, width: float, figures: Figures) -> Moment:
    latencies = (figures.p50_ms, figures.p95_ms, figures.p99_ms)
    p50, p95, p99 = (estimate.value if estimate else None for estimate in latencies)
    counts = (figures.served, figures.failed, figures.rate_limited)
    served, failed, rate_limited = (round(count / width, 2) for count in counts)
    return Moment(round(end, 1), served, failed, rate_limited, p50, p95, p99)


def search_lag(lags_ms: Sequence[float]) -> SearchLag | None:
    ordered = sorted(lags_ms)
    p50, p95 = percentile(ordered, 0.50), percentile(ordered, 0.95)
    return SearchLag(len(ordered), p50.value, p95.value, ordered[-1]) if p50 and p95 else None


def percentile(ordered: Sequence[float], share: float) -> Estimate | None:
    """By nearest rank. The range comes from the ranks around it, and assumes no distribution."""
    if not (count := len(ordered)):
        return None
    rank = count * share
    spread = _Z * sqrt(rank * (1 - share))
    low, high = floor(rank - spread), ceil(rank + spread) + 1
    return Estimate(
        ordered[ceil(rank) - 1],
        ordered[low - 1] if low >= 1 else 0,
        ordered[high - 1] if high <= count else None,
    )


def proportion(count: int, total: int) -> Estimate:
    """With Wilson's score interval, which holds for a count of zero too."""
    if not total:
        return Estimate(0, 0, 1)
    centre = count + _Z**2 / 2
    spread = _Z * sqrt(count * (total - count) / total + _Z**2 / 4)
    low, high = (round((centre + sign * spread) / (total + _Z**2), 6) for sign in (-1, 1))
    return Estimate(count / total, abs(low), high)


def rate(count: int, seconds: float) -> Estimate:
    """With the score interval of a Poisson count."""
    if not seconds:
        return Estimate(0, 0, None)
    centre, spread = count + _Z**2 / 2, _Z * sqrt(count + _Z**2 / 4)
    return Estimate(*(round(n / seconds, 3) for n in (count, centre - spread, centre + spread)))
