"""The bitsets of large repositories, kept so that a search need not read every match again.

Each process keeps which issues have a common term and which pass a filter, and patches them from
the revision log before each search. They give the same ranking as the index that they come from.
"""

import threading
from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import or_
from typing import TypeVar

from reference_server.domain.issues.filters import IssueFilter
from reference_server.domain.repos import Repo
from reference_server.domain.search.query import SearchQuery
from reference_server.domain.search.ranking import Corpus, Holders, Ranking
from reference_server.storage.cache import WeighedCache
from reference_server.storage.issues.lists import Scope
from reference_server.storage.transaction import Transaction

K = TypeVar("K")
V = TypeVar("V")

LARGE_REPO = 1000  # Issues. In a smaller one, reading every match is as quick.
PRELOADED_REPO = 5000

_KEPT_ISSUES = 200_000  # Over all repositories.
_KEPT_TERMS = 2048  # For each repository, as are the filters.
_KEPT_FILTERS = 16
_COMMON = 16  # A term in fewer issues is as quick to read again.
_COMMON_SHARE = 1 / 400  # Keeping rarer terms would push out those that are slower to read.
_MOST_PATCHES = 1000  # After more changes, starting afresh is cheaper.
_SAMPLE = 2000  # Issues that tell which terms are common.


class KeptSets:
    def __init__(self) -> None:
        self._repos: WeighedCache[_RepoSets] = WeighedCache(_KEPT_ISSUES)

    def rank(self, tx: Transaction, repo: Repo, query: SearchQuery) -> Ranking | None:
        """None if no sets are kept for such a search."""
        if _size(repo) <= LARGE_REPO or query.exact or not _follows_revisions(query.filter):
            return None
        sets = self._of(tx, repo)
        with sets.lock:
            sets.catch_up(tx)
            allowed, terms = sets.passing(tx, query.filter), sets.holding(tx, query.terms)
            return Ranking(sets.corpus, terms, query.needed, _size(repo), allowed)

    def preload(self, tx: Transaction) -> None:
        """Read the common terms of the largest repositories, for which no search should wait."""
        sql = """SELECT id FROM (
            SELECT id, open_issues + closed_issues AS size,
                sum(open_issues + closed_issues) OVER (ORDER BY updated_at DESC, id) AS so_far
            FROM repos WHERE open_issues + closed_issues > ?
        ) WHERE so_far <= max(size, ?)"""
        ids = tx.repos.column(sql, (PRELOADED_REPO, _KEPT_ISSUES))
        for repo in tx.repos.by_ids(ids, None).values():
            sets = self._of(tx, repo)
            sets.catch_up(tx)
            seen: Counter[str] = Counter()
            for _, counts in tx.issue_text.counts_in(sets.corpus.ids[-_SAMPLE:]):
                seen.update(counts.keys())
            for term, _ in reversed(seen.most_common(_KEPT_TERMS)):
                sets.holding(tx, [term])

    def _of(self, tx: Transaction, repo: Repo) -> "_RepoSets":
        # An erasure leaves no revision, so it gives the repository a new key.
        numbered = tx.repos.value("SELECT last_issue FROM repos WHERE id = ?", (repo.id,))
        key = f"{repo.id}:{numbered - _size(repo)}"
        sets = self._repos.get(key) or _RepoSets(repo)
        self._repos.put(key, sets, _size(repo))
        return sets


class _RepoSets:
    def __init__(self, repo: Repo) -> None:
        self.lock = threading.Lock()
        self.corpus = Corpus({})
        self._repo = repo
        self._revision = 0
        self._terms: dict[str, Holders] = {}
        self._filters: dict[IssueFilter, int] = {}

    def catch_up(self, tx: Transaction) -> None:
        """A transaction that began earlier sets the revision back, and the next patches again."""
        sql = "SELECT coalesce(max(id), 0) FROM revisions WHERE repo_id = ?"
        latest = tx.revisions.value(sql, (self._repo.id,))
        changed = tx.revisions.column(
            """SELECT DISTINCT issue_id FROM revisions
            WHERE repo_id = ? AND id > ? AND action IN ('opened', 'edited') LIMIT ?""",
            (self._repo.id, self._revision, _MOST_PATCHES),
        )
        if not self.corpus.ids or len(changed) == _MOST_PATCHES:
            self._terms.clear()
            self._filters.clear()
            sql = "SELECT id, text_length FROM issues WHERE repo_id = ? ORDER BY number"
            self.corpus = Corpus(tx.issues.pairs(sql, (self._repo.id,)))
        elif changed:
            self._patch(tx, changed)
        self._revision = latest

    def passing(self, tx: Transaction, wanted: IssueFilter) -> int:
        if wanted not in self._filters:
            self._filters[wanted] = self.corpus.members(self._among(tx, wanted, self.corpus.ids))
        members = self._filters[wanted]
        _keep(self._filters, wanted, members, _KEPT_FILTERS)
        return members

    def holding(self, tx: Transaction, terms: Sequence[str]) -> list[Holders]:
        found = {term: self._terms[term] for term in terms if term in self._terms}
        missing = [term for term in terms if term not in found]
        counts = tx.issue_text.occurrences(self._repo.id, missing, ("title", "body"))
        rare: dict[str, Holders] = {}
        common = max(_COMMON, _COMMON_SHARE * len(self.corpus.ids))
        for term, by_issue in zip(missing, counts, strict=True):
            (found if len(by_issue) >= common else rare)[term] = self.corpus.holders(by_issue)
        for term, holders in found.items():
            _keep(self._terms, term, holders, _KEPT_TERMS)
        return [found.get(term) or rare[term] for term in terms]

    def _patch(self, tx: Transaction, changed: list[int]) -> None:
        if edited := self.corpus.members(changed):
            others = (1 << len(self.corpus.ids)) - 1 ^ edited
            self._filters = {wanted: old & others for wanted, old in self._filters.items()}
            self._terms = {
                term: tuple(members & others for members in old)
                for term, old in self._terms.items()
            }
        self.corpus.update(self._among(tx, IssueFilter(descending=False), changed))
        for wanted in self._filters:
            self._filters[wanted] |= self.corpus.members(self._among(tx, wanted, changed))
        by_term: defaultdict[str, dict[int, int]] = defaultdict(dict)
        for key, counts in tx.issue_text.counts_in(changed):
            for term in counts.keys() & self._terms.keys():
                by_term[term][key] = counts[term]
        for term, by_issue in by_term.items():
            self._terms[term] = tuple(map(or_, self._terms[term], self.corpus.holders(by_issue)))

    def _among(self, tx: Transaction, wanted: IssueFilter, ids: list[int]) -> dict[int, int]:
        return tx.issue_lists.among(Scope(None, self._repo), wanted, ids)


def _size(repo: Repo) -> int:
    return repo.open_issues + repo.closed_issues


def _follows_revisions(wanted: IssueFilter) -> bool:
    """Whether only an issue's own revision can change the filter's verdict on it."""
    return not wanted.bounds and all(
        facet == "label" or (facet == "is" and values in (("issue",), ("pr",)))
        for facet, values, _ in wanted.conditions
    )


def _keep(kept: dict[K, V], key: K, value: V, most: int) -> None:
    """Make this the newest entry, and drop the oldest if there are too many."""
    kept.pop(key, None)
    kept[key] = value
    if len(kept) > most:
        del kept[next(iter(kept))]
