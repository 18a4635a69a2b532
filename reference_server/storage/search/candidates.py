"""The best candidates of a search in a large repository, found without visiting every match.

Each process keeps, as bitsets, which issues have a common term and which pass a filter. They are
read from the database when first needed, and patched from the revision log before each search.
"""

import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import and_, or_
from typing import NamedTuple, TypeVar

from reference_server.domain.issues.filters import IssueFilter
from reference_server.domain.repos.repos import Repo
from reference_server.domain.search.bitsets import bitset, heaviest_first
from reference_server.domain.search.ranking import rough_weights
from reference_server.storage.git.cache import WeighedCache
from reference_server.storage.issues.lists import Scope
from reference_server.storage.search.text_index import TextIndex
from reference_server.storage.transaction import Transaction

K = TypeVar("K")
V = TypeVar("V")

_KEPT_ISSUES = 200_000  # Over all repositories.
_KEPT_TERMS = 2048  # For each repository, as are the filters.
_KEPT_FILTERS = 16
_COMMON = 16  # A term in fewer issues is as quick to read again.
_COMMON_SHARE = 1 / 400  # Keeping rarer terms would push out those that are slower to read.
_MOST_PATCHES = 1000  # After more changes, starting afresh is cheaper.


class Shortlist(NamedTuple):
    ids: Iterator[int]  # Every match, roughly the best first.
    total: int
    frequencies: list[int]  # For each term, how many of the matches have it.


class _Holders(NamedTuple):
    once: int  # Or more.
    repeatedly: int


def can_shortlist(wanted: IssueFilter) -> bool:
    """Whether only an issue's own revision can change the filter's verdict on it."""
    return not wanted.bounds and all(
        facet == "label" or (facet == "is" and values in (("issue",), ("pr",)))
        for facet, values, _ in wanted.conditions
    )


class Shortlists:
    def __init__(self) -> None:
        self._repos: WeighedCache[_RepoSets] = WeighedCache(_KEPT_ISSUES)

    def find(
        self, tx: Transaction, repo: Repo, wanted: IssueFilter, terms: Sequence[str]
    ) -> Shortlist:
        size = repo.open_issues + repo.closed_issues
        # An erasure leaves no revision, so it gives the repository a new key.
        erased = tx.repos.value("SELECT last_issue FROM repos WHERE id = ?", (repo.id,)) - size
        key = f"{repo.id}:{erased}"
        sets = self._repos.get(key) or _RepoSets(Scope(None, repo))
        self._repos.put(key, sets, size)
        with sets.lock:
            sets.catch_up(tx)
            allowed, holders, ids = sets.passing(tx, wanted), sets.holding(tx, terms), sets.ids
        present = [it.once & allowed for it in holders]
        frequencies = [members.bit_count() for members in present]
        weighted = [
            (members, weight)
            for it, frequency in zip(holders, frequencies, strict=True)
            if frequency
            for members, weight in zip(it, rough_weights(frequency, size), strict=True)
        ]
        weighted.append((reduce(and_, present), sum(weight for _, weight in weighted)))
        matches = reduce(or_, present)
        best = map(ids.__getitem__, heaviest_first(matches, weighted))
        return Shortlist(best, matches.bit_count(), frequencies)


class _RepoSets:
    """An issue's place in `ids` is its number in every bitset."""

    def __init__(self, scope: Scope) -> None:
        self.lock = threading.Lock()
        self.ids: list[int] = []
        self._scope = scope
        self._repo_id: int = scope.params["repo"]
        self._revision = 0
        self._places: dict[int, int] = {}
        self._terms: dict[str, _Holders] = {}
        self._filters: dict[IssueFilter, int] = {}

    def catch_up(self, tx: Transaction) -> None:
        """A transaction that began earlier sets the revision back, and the next patches again."""
        sql = "SELECT coalesce(max(id), 0) FROM revisions WHERE repo_id = ?"
        latest = tx.revisions.value(sql, (self._repo_id,))
        changed = tx.revisions.column(
            """SELECT DISTINCT issue_id FROM revisions
            WHERE repo_id = ? AND id > ? AND action IN ('opened', 'edited') LIMIT ?""",
            (self._repo_id, self._revision, _MOST_PATCHES),
        )
        if not self.ids or len(changed) == _MOST_PATCHES:
            self._terms.clear()
            self._filters.clear()
            sql = "SELECT id FROM issues WHERE repo_id = ? ORDER BY number"
            self._admit(tx.issues.column(sql, (self._repo_id,)))
        elif changed:
            self._patch(tx, sorted(changed))
        self._revision = latest

    def passing(self, tx: Transaction, wanted: IssueFilter) -> int:
        if wanted not in self._filters:
            self._filters[wanted] = self._passing_among(tx, wanted, self.ids)
        members = self._filters[wanted]
        _keep(self._filters, wanted, members, _KEPT_FILTERS)
        return members

    def holding(self, tx: Transaction, terms: Sequence[str]) -> list[_Holders]:
        found = {term: self._terms[term] for term in terms if term in self._terms}
        missing = [term for term in terms if term not in found]
        counts = TextIndex(tx, "issue_text").occurrences(self._repo_id, missing, ("title", "body"))
        rare: dict[str, _Holders] = {}
        common = max(_COMMON, _COMMON_SHARE * len(self.ids))
        for term, by_issue in zip(missing, counts, strict=True):
            (found if len(by_issue) >= common else rare)[term] = self._holders(by_issue)
        for term, holders in found.items():
            _keep(self._terms, term, holders, _KEPT_TERMS)
        return [found.get(term) or rare[term] for term in terms]

    def _admit(self, ids: list[int]) -> None:
        for key in ids:
            if key not in self._places:
                self._places[key] = len(self.ids)
                self.ids.append(key)

    def _patch(self, tx: Transaction, changed: list[int]) -> None:
        edited = bitset([self._places[key] for key in changed if key in self._places])
        self._admit(changed)
        if edited:
            others = (1 << len(self.ids)) - 1 ^ edited
            self._filters = {wanted: old & others for wanted, old in self._filters.items()}
            self._terms = {
                term: _Holders(old.once & others, old.repeatedly & others)
                for term, old in self._terms.items()
            }
        for wanted in self._filters:
            self._filters[wanted] |= self._passing_among(tx, wanted, changed)
        terms = list(self._terms)
        counts = TextIndex(tx, "issue_text").occurrences_in(self._repo_id, terms, changed)
        for term, by_issue in zip(terms, counts, strict=True):
            if by_issue:
                self._terms[term] = _Holders(*map(or_, self._terms[term], self._holders(by_issue)))

    def _passing_among(self, tx: Transaction, wanted: IssueFilter, ids: list[int]) -> int:
        return bitset([self._places[key] for key in tx.issue_lists.among(self._scope, wanted, ids)])

    def _holders(self, counts: Mapping[int, int]) -> _Holders:
        places = list(map(self._places.__getitem__, counts))
        repeated = [place for place, n in zip(places, counts.values(), strict=True) if n > 1]
        return _Holders(bitset(places), bitset(repeated))


def _keep(kept: dict[K, V], key: K, value: V, most: int) -> None:
    """Make this the newest entry, and drop the oldest if there are too many."""
    kept.pop(key, None)
    kept[key] = value
    if len(kept) > most:
        del kept[next(iter(kept))]
