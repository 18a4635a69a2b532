"""Which issues have a query's words, and how well they match."""

from reference_server.domain.search.query import SearchQuery
from reference_server.domain.search.ranking import Ranking, rank
from reference_server.domain.search.words import missing_phrases
from reference_server.storage.issues.lists import Scope
from reference_server.storage.store import Store
from reference_server.storage.transaction import Transaction


def preload(store: Store) -> None:
    """Call it before the workers are forked, so that they share what it reads."""
    with store.reading() as tx:
        store.kept_sets.preload(tx)


def by_words(store: Store, tx: Transaction, scope: Scope, query: SearchQuery) -> Ranking:
    if scope.repo and (ranking := store.kept_sets.rank(tx, scope.repo, query)):
        return ranking
    occurrences = tx.issue_search.occurrences(scope, query.terms, query.fields)
    candidates: set[int] = set().union(*occurrences)
    if query.exact:
        candidates.intersection_update(*occurrences)
    lengths = tx.issue_lists.among(scope, query.filter, candidates)
    missing = dict.fromkeys(lengths, query.phrases)
    if query.phrases:
        for key, text in tx.issue_search.texts(lengths, query.fields):
            missing[key] = missing_phrases(missing[key], text)
    matches = {key: lengths[key] for key in sorted(lengths) if not missing[key]}
    return rank(occurrences, matches, query.needed, tx.issue_lists.size(scope))
