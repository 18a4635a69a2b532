"""Scoring documents against a query, as BM25 does but in whole points.

A score is a sum of weights of sets, so bitsets give the best matches exactly, however many match.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from math import log
from operator import and_, or_

from reference_server.domain.search.bitsets import add_up, bitset, heaviest_first
from reference_server.domain.search.words import MOST_REPEATS

Holders = tuple[int, ...]
"""For one term, the documents that have it at least once, twice and `MOST_REPEATS` times."""

_POINTS = 4  # For each unit of BM25's rarity.
_SHARES = (1.0, 0.25, 0.15)  # Of a term's points, for being in each of its `Holders`.
_LENGTHS = [2**power for power in range(5, 20)]
# Each doubling of length costs a point. From here it costs a share of the query's points, since a
# long text has most words by chance.
_LONG = 512
_LONG_SHARE = 0.08


class Corpus:
    """Documents, oldest first. One's place in `ids` is its number in every bitset."""

    def __init__(self, lengths: Mapping[int, int]) -> None:
        self.ids: list[int] = []
        self.reaching = [0] * len(_LENGTHS)  # The documents at least as long as each.
        self._places: dict[int, int] = {}
        self.update(lengths)

    def update(self, lengths: Mapping[int, int]) -> None:
        """Add documents, or change their lengths."""
        classes: list[list[int]] = [[] for _ in range(len(_LENGTHS) + 1)]
        for key, length in lengths.items():
            if key not in self._places:
                self._places[key] = len(self.ids)
                self.ids.append(key)
            classes[bisect_right(_LENGTHS, length)].append(key)
        sets = [self.members(keys) for keys in classes]
        unchanged = ~reduce(or_, sets)
        self.reaching = [
            reduce(or_, sets[position + 1 :], old & unchanged)
            for position, old in enumerate(self.reaching)
        ]

    def members(self, keys: Iterable[int]) -> int:
        """Unknown documents are left out."""
        return bitset([place for place in map(self._places.get, keys) if place is not None])

    def holders(self, counts: Mapping[int, int]) -> Holders:
        repeated = {key: count for key, count in counts.items() if count > 1}
        often = [key for key, count in repeated.items() if count >= MOST_REPEATS]
        return self.members(counts), self.members(repeated), self.members(often)


class Ranking:
    """The `allowed` documents that have any term. Others affect nothing but the `size` searched.

    Those that have the first `needed` terms are complete, and outrank all others.
    """

    def __init__(
        self, corpus: Corpus, terms: Sequence[Holders], needed: int, size: int, allowed: int = -1
    ) -> None:
        present = [holders[0] & allowed for holders in terms]
        self._ids = corpus.ids
        self._matches = reduce(or_, present, 0)
        self._complete = reduce(and_, present[:needed], self._matches)
        self.total, self.complete = self._matches.bit_count(), self._complete.bit_count()
        points = [_POINTS * _rarity(members.bit_count(), size) for members in present]
        weighted = [
            (members, max(round(worth * share), 1))
            for holders, worth in zip(terms, points, strict=True)
            if worth
            for members, share in zip(holders, _SHARES, strict=True)
        ]
        for length, reaching in zip(_LENGTHS, corpus.reaching, strict=True):
            if long := self._matches & reaching:
                cost = round(sum(points) * _LONG_SHARE) if length >= _LONG else 1
                weighted.append((self._matches ^ long, max(cost, 1)))
        self._digits = add_up(weighted)

    def __iter__(self) -> Iterator[tuple[int, float]]:
        """Each match with its score, best first. Of equals, the newest comes first."""
        partial = self._matches ^ self._complete
        _, lead = next(heaviest_first(partial, self._digits), (0, 0))
        for members, bonus in ((self._complete, lead), (partial, 0)):
            for place, points in heaviest_first(members, self._digits, bonus):
                yield self._ids[place], points / _POINTS


def rank(
    occurrences: Iterable[Mapping[int, int]], lengths: Mapping[int, int], needed: int, size: int
) -> Ranking:
    """Rank the documents in `lengths`, oldest first, given each term's count in each."""
    corpus = Corpus(lengths)
    return Ranking(corpus, [corpus.holders(counts) for counts in occurrences], needed, size)


def _rarity(frequency: int, size: int) -> float:
    return log(1 + (max(size - frequency, 0) + 0.5) / (frequency + 0.5)) if frequency else 0
