"""Searching a wiki with a whole prompt, by the terms and ranking that issue search uses."""

from collections import Counter
from typing import NamedTuple

from reference_server.domain.paging import Window
from reference_server.domain.repos import Repo, RepoRef
from reference_server.domain.search.query import Wording, wording_of
from reference_server.domain.search.ranking import rank
from reference_server.domain.search.words import missing_phrases, terms
from reference_server.domain.times import now
from reference_server.domain.wiki.pages import Page, PageFilter
from reference_server.domain.wiki.snippets import snippet
from reference_server.services.context import Context
from reference_server.services.wiki import gate


class Hit(NamedTuple):
    page: Page
    score: float
    snippet: str


def find(
    ctx: Context, ref: RepoRef, query: str, wanted: PageFilter, window: Window
) -> tuple[Repo, list[Hit]]:
    wording = wording_of(query)
    with gate.reading(ctx, ref) as wiki:
        scores = _scores(wiki, wording, wanted)
        if ctx.search_lag:
            indexed_until = now(-ctx.search_lag)
            for page in wiki.pages.by_ids(scores):
                if page.updated_at >= indexed_until:
                    del scores[page.id]
        pages = wiki.pages.by_ids(window.of(list(scores)).items)
    sought = set(wording.terms)
    return wiki.repo, [Hit(it, scores[it.id], snippet(it.body or "", sought)) for it in pages]


def _scores(wiki: gate.Wiki, wording: Wording, wanted: PageFilter) -> dict[int, float]:
    occurrences = _occurrences(wiki, wording.terms)
    candidates: set[int] = set().union(*occurrences)
    if wording.exact:
        candidates.intersection_update(*occurrences)
    if wording.phrases:
        candidates = {
            page.id
            for key in candidates  # One at a time, since all may not fit in memory.
            for page in wiki.pages.by_ids([key])
            if not missing_phrases(missing_phrases(wording.phrases, page.slug), page.body or "")
        }
    corpus = wiki.pages.lengths(wanted) if candidates else {}
    lengths = {key: length for key, length in corpus.items() if key in candidates}
    return dict(rank(occurrences, lengths, wording.needed, len(corpus)))


def _occurrences(wiki: gate.Wiki, sought: list[str]) -> list[Counter[int]]:
    """Count each term in each page's slug, body and labels."""
    counts = wiki.tx.wiki_text.occurrences(wiki.repo.id, sought, ("title", "body"))
    by_term = dict(zip(sought, counts, strict=True))
    for label, page_ids in wiki.pages.by_label().items():
        for term in by_term.keys() & terms(f"{label.name} {label.description or ''}"):
            by_term[term].update(page_ids)
    return counts
