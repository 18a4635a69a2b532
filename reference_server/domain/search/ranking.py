"""Scoring documents against a query with BM25."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log

# Both are lower than is usual, because a memory is short and says a thing once.
_SATURATION = 0.6  # BM25's k1
_LENGTH_WEIGHT = 0.3  # BM25's b


def rank(
    occurrences: Sequence[Mapping[int, int]],
    lengths: Mapping[int, int],
    corpus_size: int,
    frequencies: Sequence[int] | None = None,
) -> dict[int, float]:
    """The score of each document in `lengths`, best first. Ties keep the order of `lengths`.

    `occurrences` has, for each term, its count in each document. Documents with every term outrank
    all others. Documents outside `lengths` affect nothing, so a score tells nothing about them.
    If `lengths` is only some of the matches, `frequencies` counts each term over all of them.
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
    for position, counts in enumerate(occurrences):
        keys = counts.keys() & scores.keys()
        frequency = frequencies[position] if frequencies else len(keys)
        most = _rarity(frequency, corpus_size) * (_SATURATION + 1)
        for key in keys:
            scores[key] += most * counts[key] / (counts[key] + damping[key])
        terms_found.update(keys)
    complete = {key for key, found in terms_found.items() if found == len(occurrences)}
    best_partial = max((scores[key] for key in scores.keys() - complete), default=0.0)
    for key in complete:
        scores[key] += best_partial
    return dict(sorted(scores.items(), key=lambda entry: -entry[1]))


def rough_weights(frequency: int, corpus_size: int) -> tuple[int, int]:
    """BM25 in small whole numbers: what a term is worth, and how much more if it is repeated."""
    rarity = _rarity(frequency, corpus_size)
    return round(4 * rarity), max(round(rarity), 1)


def _rarity(frequency: int, corpus_size: int) -> float:
    return log(1 + (max(corpus_size - frequency, 0) + 0.5) / (frequency + 0.5))
