"""Which issues have a query's words, and how well they match."""

from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from reference_server.domain.paging import Window
from reference_server.domain.repos.repos import Repo
from reference_server.domain.search.query import SearchQuery
from reference_server.domain.search.ranking import rank
from reference_server.domain.search.words import phrases_in
from reference_server.storage.issues.lists import Scope
from reference_server.storage.search.candidates import can_shortlist
from reference_server.storage.search.text_index import TextIndex
from reference_server.storage.store import Store
from reference_server.storage.transaction import Transaction

LARGE_REPO = 1000  # In a repository with more issues, only the likeliest matches are scored.
TIER = 50


class Ranking(NamedTuple):
    """A run of the matches that covers the window asked for."""

    order: list[int]
    scores: dict[int, float]  # Best first, which a `sort:` keeps `order` from being.
    total: int
    skipped: int = 0  # How many matches precede the run.
    complete: Collection[int] = ()  # Those with every term, if all matches were scored.

    def page(self, window: Window) -> list[int]:
        return Window(window.offset - self.skipped, window.limit).of(self.order).items


def by_words(
    store: Store, tx: Transaction, scope: Scope, query: SearchQuery, window: Window
) -> Ranking:
    size = tx.issue_lists.size(scope)
    is_recall = query.terms and not (query.exact or query.sorted) and can_shortlist(query.filter)
    if scope.repo and size > LARGE_REPO and is_recall:
        return _score_the_likeliest(store, tx, scope.repo, query, window)
    return score_all(tx, scope, query)


def score_all(tx: Transaction, scope: Scope, query: SearchQuery) -> Ranking:
    index = tx.issue_search
    occurrences = index.occurrences(scope, query.terms, query.fields)
    candidates: set[int] = set().union(*occurrences)
    if query.exact:
        candidates.intersection_update(*occurrences)
    lengths = tx.issue_lists.among(scope, query.filter, candidates)
    if query.phrases:
        missing = {key: set(query.phrases) for key in lengths}
        for key, text in index.texts(lengths, query.fields):
            missing[key] -= phrases_in(text, missing[key])
        lengths = {key: length for key, length in lengths.items() if not missing[key]}
    scores = rank(occurrences, lengths, tx.issue_lists.size(scope))
    order, complete = (
        list(lengths if query.sorted else scores),
        candidates.intersection(*occurrences),
    )
    return Ranking(order, scores, len(scores), complete=complete)


def _score_the_likeliest(
    store: Store, tx: Transaction, repo: Repo, query: SearchQuery, window: Window
) -> Ranking:
    """A rough score cuts the matches into tiers. Each is ranked alone, so pages never overlap."""
    scope, index = Scope(None, repo), TextIndex(tx, "issue_text")
    shortlist = store.shortlists.find(tx, repo, query.filter, query.terms)
    start, end = window.offset // TIER * TIER, min(window.offset + window.limit, shortlist.total)
    likeliest = islice(shortlist.ids, min(start, end), None)
    scores: dict[int, float] = {}
    for _ in range(start, end, TIER):
        lengths = tx.issue_lists.among(scope, query.filter, islice(likeliest, TIER))
        occurrences = index.occurrences_in(repo.id, query.terms, lengths)
        scores |= rank(occurrences, lengths, tx.issue_lists.size(scope), shortlist.frequencies)
    return Ranking(list(scores), scores, shortlist.total, start)
