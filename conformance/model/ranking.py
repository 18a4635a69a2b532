"""How good a ranking is, when each query has one right answer."""

from collections.abc import Sequence
from statistics import fmean

Rank = int | None  # From 1. None means that the answer was not returned.


def rank_of(answer: object, hits: Sequence[object]) -> Rank:
    return hits.index(answer) + 1 if answer in hits else None


def recall_at(k: int, ranks: Sequence[Rank]) -> float:
    """The share of queries whose answer is among the first `k` hits."""
    return fmean(rank is not None and rank <= k for rank in ranks)


def mean_reciprocal_rank(ranks: Sequence[Rank]) -> float:
    return fmean(1 / rank if rank else 0 for rank in ranks)
