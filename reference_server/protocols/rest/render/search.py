"""Search hits, and why they matched."""

import re

from reference_server.domain.search.query import SearchQuery
from reference_server.domain.search.words import terms
from reference_server.protocols.caller import Site
from reference_server.protocols.rest.render.issues import issue
from reference_server.protocols.rest.replies import Json
from reference_server.services.search.search import Hit

_FRAGMENT_MARGIN = 100
_MOST_STEMS = 32  # Each is tried at every word of the text.
_PATHS = {
    (False, False): "qualifier_only",
    (True, False): "lexical_only",
    (False, True): "semantic_only",
    (True, True): "hybrid",
}


def hit(site: Site, it: Hit) -> Json:
    # Unlike an issue's, a search result's body is never null.
    return issue(site, it.issue) | {"body": it.issue.body or "", "score": it.score}


def explanation(query: SearchQuery, it: Hit) -> Json:
    matched, words, meaning = _matched_terms(query, it), it.by_words, it.by_meaning
    return {
        "score": it.score,
        "search_path": _PATHS[bool(words), bool(meaning)],
        "lexical_rank": words.rank if words else 0,
        "lexical_score": words.score if words else 0,
        "semantic_rank": meaning.rank if meaning else 0,
        "semantic_distance": 1 - meaning.score if meaning else None,
        "matched_fields": list(matched) or (["comments"] if words else []),
        "matched_terms": sorted(set().union(*matched.values())),
    }


def text_matches(query: SearchQuery, it: Hit, url: str) -> list[Json]:
    """For each field that matched, the text around its first match."""
    found = []
    for field, stems in _matched_terms(query, it).items():
        text = getattr(it.issue, field)
        # A stem is how its word starts, except that a final "y" becomes "i".
        starts = "|".join(re.sub("i$", "[iy]", stem) for stem in sorted(stems)[:_MOST_STEMS])
        word = re.compile(rf"(?:\b|(?=[A-Z]))(?i:{starts})(?:[a-z]+|[A-Z]+\b)?", re.ASCII)
        first = word.search(text) or re.search(starts, text, re.IGNORECASE)
        start, end = first.span() if first else (0, 0)
        fragment = text[max(start - _FRAGMENT_MARGIN, 0) : end + _FRAGMENT_MARGIN]
        found.append(
            {
                "object_url": url,
                "object_type": "Issue",
                "property": field,
                "fragment": fragment,
                "matches": [{"text": m[0], "indices": m.span()} for m in word.finditer(fragment)],
            }
        )
    return found


def _matched_terms(query: SearchQuery, it: Hit) -> dict[str, set[str]]:
    texts = {"title": it.issue.title, "body": it.issue.body or ""}
    return {
        field: shared
        for field, text in texts.items()
        if field in query.fields and (shared := set(query.terms).intersection(terms(text)))
    }
