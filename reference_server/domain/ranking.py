"""Scoring documents against a query with BM25."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log

_SATURATION = 1.2  # BM25's k1
_LENGTH_WEIGHT = 0.75  # BM25's b


def rank(
    occurrences: Sequence[Mapping[int, int]], lengths: Mapping[int, int], corpus_size: int
) -> dict[int, float]:
    """The score of each document in `lengths`, best first. Ties keep the order of `lengths`.

    `occurrences` has, for each term, its count in each document. Documents with every term outrank
    all others. Documents outside `lengths` affect nothing, so a score tells nothing about them.
    """
    if not lengths:
        return {}
    average = max(sum(lengths.values()) / len(lengths), 1)
    damping = {
        key: _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * length / average)
        for key, length in lengths.items()
    }
    scores = dict.fromkeys(lengths, 0.0)
    terms_found: Counter[int] = Counter()
    for counts in occurrences:
        keys = counts.keys() & scores.keys()
        rarity = log(1 + (max(corpus_size - len(keys), 0) + 0.5) / (len(keys) + 0.5))
        for key in keys:
            scores[key] += rarity * (_SATURATION + 1) * counts[key] / (counts[key] + damping[key])
        terms_found.update(keys)
    complete = {key for key, found in terms_found.items() if found == len(occurrences)}
    best_partial = max((scores[key] for key in scores.keys() - complete), default=0.0)
    for key in complete:
        scores[key] += best_partial
    return dict(sorted(scores.items(), key=lambda entry: -entry[1]))
