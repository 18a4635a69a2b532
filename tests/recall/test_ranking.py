import random

import pytest

from conformance.model.ranking import mean_reciprocal_rank, rank_of, recall_at
from conformance.probes.recall.probing import PROBE_SIZE, beats_chance


def test_ranks_count_from_one():
    assert [rank_of(answer, [7, 3, 7]) for answer in (7, 3, 9)] == [1, 2, None]


@pytest.mark.parametrize(("k", "share"), [(1, 0.25), (4, 0.5), (5, 0.75), (100, 0.75)])
def test_recall_counts_answers_within_k(k, share):
    assert recall_at(k, [1, 2, 5, None]) == share


def test_a_miss_adds_nothing_to_the_mean_reciprocal_rank():
    assert mean_reciprocal_rank([1, 2, 4, None]) == pytest.approx(1.75 / 4)


def test_a_probe_forgives_one_miss():
    assert beats_chance([1, 1, 1, 1, 1, None])
    assert not beats_chance([1, 1, 1, 1, 2, 2])


def test_returning_everything_in_random_order_does_not_pass_a_probe():
    rng = random.Random(0)
    tries = ([rng.randint(1, PROBE_SIZE) for _ in range(6)] for _ in range(2_000))
    assert not any(map(beats_chance, tries))
