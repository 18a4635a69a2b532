"""The excerpt that shows why a page matched a search."""

import re
from collections.abc import Collection
from functools import cache
from html import escape

from reference_server.domain.search.words import terms

_LENGTH = 180
_LEAD = 60
_SCANNED = 200_000  # A match that lies deeper than this gets the page's opening instead.
_WORD = re.compile(r"([^\W_]{1,64})")


def snippet(body: str, wanted: Collection[str]) -> str:
    """HTML: the text around the first of these terms, with each word that has one in `<mark>`."""

    @cache
    def matches(word: str) -> bool:
        return any(term in wanted for term in terms(word))

    text = " ".join(body[:_SCANNED].split())
    first = next((word.start() for word in _WORD.finditer(text) if matches(word[0])), 0)
    start = 0 if first <= _LEAD else text.find(" ", first - _LEAD, first) + 1 or first
    return "".join(
        f"<mark>{piece}</mark>" if position % 2 and matches(piece) else escape(piece)
        for position, piece in enumerate(_WORD.split(text[start : start + _LENGTH]))
    )
