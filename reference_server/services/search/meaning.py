"""How near in meaning the issues of a search are to its prompt."""

import logging

from reference_server.domain.search.meaning import CannotEmbed, embedded_text
from reference_server.domain.search.query import SearchQuery
from reference_server.storage.issues.lists import Scope
from reference_server.storage.store import Store
from reference_server.storage.transaction import Transaction

_log = logging.getLogger(__name__)


def cosines(store: Store, tx: Transaction, scope: Scope, query: SearchQuery) -> dict[int, float]:
    """Empty if words alone must answer: there is no model, it failed, or the query is literal."""
    if (
        not store.embedder
        or query.exact
        or query.sorted
        or not (prompt := embedded_text(query.text))
    ):
        return {}
    vectors = tx.vectors.matching(scope, query.filter)
    try:
        return store.embedder.similarities(prompt, vectors) if vectors else {}
    except CannotEmbed as error:
        _log.warning("Searching by words alone: %s", error)
        return {}
