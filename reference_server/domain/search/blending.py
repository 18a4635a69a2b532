"""Joining the scores by words and by meaning into one."""

from collections.abc import Collection, Mapping
from heapq import nlargest
from math import fsum, sqrt

# An issue with none of the words is a hit only if it is among the nearest, and near at all.
MOST_BY_MEANING = 50
LEAST_COSINE = 0.15


def blend(
    words: Mapping[int, float], cosines: Mapping[int, float], complete: Collection[int]
) -> dict[int, float]:
    """The sum of both standardised scores for each hit, best first.

    `words` has the matches and `cosines` every candidate that has a vector. One without a vector
    yet is taken to be as near as its words suggest. Those that are `complete` outrank all others.
    """
    by_words = _standardised(dict.fromkeys(cosines, 0.0) | dict(words))
    by_meaning = _standardised(cosines)
    nearest = nlargest(MOST_BY_MEANING, cosines, key=cosines.__getitem__)
    hits = [*words, *(key for key in nearest if cosines[key] >= LEAST_COSINE)]
    sums = {key: by_words[key] + by_meaning.get(key, by_words[key]) for key in hits}
    least, most = min(sums.values(), default=0), max(sums.values(), default=0)
    # Clients expect a score to be positive.
    scores = {key: 1 + it - least + (most - least) * (key in complete) for key, it in sums.items()}
    return dict(sorted(scores.items(), key=lambda it: (-it[1], it[0] not in complete)))


def _standardised(scores: Mapping[int, float]) -> dict[int, float]:
    count = max(len(scores), 1)
    mean = fsum(scores.values()) / count
    spread = sqrt(fsum((it - mean) ** 2 for it in scores.values()) / count)
    return {key: (it - mean) / spread if spread > 1e-9 else 0.0 for key, it in scores.items()}
