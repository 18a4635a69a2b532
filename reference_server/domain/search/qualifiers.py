"""Picking `key:value` qualifiers out of a query. Clients send whole prompts, unescaped."""

import re
from collections.abc import Callable
from typing import NamedTuple

# A quoted value stops short of a later `repo:`, so that a lone quote cannot swallow the scope.
_VALUE = r'"(?:(?!\srepo:)[^"\n]){1,255}"|[^\s",]++'
_QUALIFIER = re.compile(rf"(?<!\S)(-?)([A-Za-z]+):((?:{_VALUE})(?:,(?:{_VALUE})){{,99}}+)(?!\S)")
_VALUES = re.compile(_VALUE)


class Qualifier(NamedTuple):
    key: str
    values: tuple[str, ...]
    negated: bool


def extract(query: str, accept: Callable[[Qualifier], bool]) -> str:
    """Offer each qualifier in turn, and return the text that remains. One declined is text."""

    def offer(match: re.Match[str]) -> str:
        values = tuple(value.strip('"') for value in _VALUES.findall(match[3]))
        return "" if accept(Qualifier(match[2].lower(), values, bool(match[1]))) else match[0]

    return _QUALIFIER.sub(offer, query.replace("\0", " "))
