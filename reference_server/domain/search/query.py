"""Understanding an issue search. No text is ever an error: what is not a qualifier is words."""

import re
from typing import Any, cast, get_args

from msgspec import Struct
from msgspec.structs import asdict

from reference_server.domain.errors import Invalid
from reference_server.domain.issues.filters import Bound, Condition, Facet, IssueFilter, IssueSort
from reference_server.domain.issues.issues import State
from reference_server.domain.repos import RepoName
from reference_server.domain.search.qualifiers import Qualifier, extract
from reference_server.domain.search.words import as_phrase, query_parts, query_terms
from reference_server.domain.times import parse_time

MAX_TERMS = 8192
MAX_QUALIFIERS = 100
MAX_PHRASES = 100

_PEOPLE = ("author", "assignee", "mentions", "commenter", "involves")
_FIELDS = {"title", "body", "comments"}
_RANGES = {"created", "updated", "closed", "merged", "comments"}
_OPPOSITES = {"open": "closed", "closed": "open"}
_FLAGS = {
    **{word: (word, False) for word in ("issue", "pr", "locked", "merged", "public", "private")},
    "pull-request": ("pr", False),
    "unlocked": ("locked", True),
    "unmerged": ("merged", True),
}
_REPO = re.compile(r"([A-Za-z0-9-]+)/([A-Za-z0-9._-]+)")
_COMPARISON = re.compile(r"([<>]=?)?(.*)")
_PHRASE = re.compile(r'"([^"]*)"')
_LEADING_PHRASE = re.compile(r'[\s(]*("[^"]*")(?!\S)')
_NUMBER = re.compile(r"#([0-9]{1,9})")
_FILLER = " \t\r\n()"  # gh wraps the text in brackets.


class Wording(Struct, frozen=True):
    terms: list[str]
    needed: int  # The terms after so many are only parts of identifiers.
    exact: bool  # Every term must match, and every phrase.
    phrases: list[str]  # As `as_phrase` gives them.


class SearchQuery(Wording, frozen=True, kw_only=True):
    repo: RepoName | None
    filter: IssueFilter
    sorted: bool  # The filter's order was asked for, and replaces relevance.
    text: str
    fields: frozenset[str]


def wording_of(text: str, *, exact: bool = False) -> Wording:
    """What to look for. A text that is only quoted phrases is always matched exactly."""
    exact = exact or not _PHRASE.sub("", text).strip()
    terms = query_terms(text, keep_stop_words=exact)
    if len(terms) > MAX_TERMS:  # A prompt's point is at its start or its end.
        terms = terms[: MAX_TERMS // 2] + terms[-MAX_TERMS // 2 :]
    if exact:
        phrases = map(as_phrase, list(dict.fromkeys(_PHRASE.findall(text)))[:MAX_PHRASES])
        return Wording(terms, len(terms), exact, [it for it in phrases if it.strip()])
    with_parts = list(dict.fromkeys(terms + query_parts(text)))
    return Wording(with_parts[:MAX_TERMS], len(terms), exact, [])


def parse_query(query: str, login: str | None) -> SearchQuery:
    """`login` is who `@me` means."""
    reader = _Reader(login)
    text = reader.text_of(query)
    if number := _NUMBER.fullmatch(text):
        reader.conditions.append(Condition("number", (number[1],)))
        text = ""
    conditions = reader.conditions[-MAX_QUALIFIERS:]
    if reader.owners and not reader.repo:
        conditions.append(Condition("owner", tuple(reader.owners)))
    sort, descending = reader.order or ("created", True)
    return SearchQuery(
        repo=reader.repo,
        filter=IssueFilter(
            state=reader.state,
            conditions=tuple(conditions),
            bounds=tuple(reader.bounds[-MAX_QUALIFIERS:]),
            sort=sort,
            descending=descending,
        ),
        sorted=reader.order is not None,
        text=text,
        **asdict(wording_of(text, exact=bool(reader.fields))),
        fields=frozenset(reader.fields or ("title", "body")),
    )


class _Reader:
    """Gathers qualifiers. Each method says whether its qualifier made sense."""

    def __init__(self, login: str | None) -> None:
        self.login = login
        self.repo: RepoName | None = None
        self.state: State | None = None
        self.order: tuple[IssueSort, bool] | None = None
        self.owners: list[str] = []
        self.fields: set[str] = set()
        self.conditions: list[Condition] = []
        self.bounds: list[Bound] = []

    def text_of(self, query: str) -> str:
        # What looks like a qualifier inside an opening phrase is part of that phrase.
        phrase = _LEADING_PHRASE.match(query)
        start, rest = (phrase[1], query[phrase.end() :]) if phrase else ("", query)
        return (start + extract(rest, self._accept)).strip(_FILLER)

    def _accept(self, qualifier: Qualifier) -> bool:
        key, values, negated = qualifier
        word = ",".join(values).lower()
        if key in (*_PEOPLE, "label", "milestone", "reason"):
            return self._require(key, tuple(self._value(key, value) for value in values), negated)
        if key in ("is", "state", "type"):
            return self._kind(key, word, negated)
        if key in ("no", "has") and word in ("label", "assignee", "milestone"):
            return self._require("has", (word,), negated != (key == "no"))
        if key in ("repo", "user", "org", "owner"):
            return self._place(key, tuple(self._value(key, value) for value in values), negated)
        return not negated and self._setting(key, word)

    def _value(self, key: str, value: str) -> str:
        if key == "reason":
            return value.replace(" ", "_")
        is_me = value == "@me" and key not in ("label", "milestone")
        return self.login if is_me and self.login else value

    def _require(self, facet: str, values: tuple[str, ...], negated: bool) -> bool:
        self.conditions.append(Condition(cast("Facet", facet), values, negated))
        return True

    def _kind(self, key: str, word: str, negated: bool) -> bool:
        if word in _OPPOSITES and key != "type":
            self.state = cast("State", _OPPOSITES[word] if negated else word)
            return True
        if word in _FLAGS and (key == "is" or (key == "type" and word in ("issue", "pr"))):
            flag, inverted = _FLAGS[word]
            return self._require("is", (flag,), negated != inverted)
        return False

    def _place(self, key: str, values: tuple[str, ...], negated: bool) -> bool:
        if negated:
            return self._require("repo" if key == "repo" else "owner", values, negated)
        if key != "repo":
            self.owners += values
        elif name := _REPO.fullmatch(values[-1]):
            self.repo = RepoName(name[1], name[2])
        else:
            return False
        return True

    def _setting(self, key: str, word: str) -> bool:
        sort, _, direction = word.partition("-")
        if key == "in" and set(word.split(",")) <= _FIELDS:
            self.fields.update(word.split(","))
        elif key == "sort" and sort in get_args(IssueSort) and direction in ("", "asc", "desc"):
            self.order = cast("IssueSort", sort), direction != "asc"
        elif key in _RANGES:
            try:
                self.bounds += _bounds("comments" if key == "comments" else f"{key}_at", word)
            except (ValueError, Invalid):
                return False
        else:
            return False
        return True


def _bounds(field: Any, text: str) -> list[Bound]:
    """Read `>X`, `<=X`, `X..Y`, `X..*` or `X`."""
    tests: list[tuple[Any, str]]
    if ".." in text:
        tests = [
            test for test in zip((">=", "<="), text.split(".."), strict=True) if test[1] != "*"
        ]
    else:
        operator, value = _COMPARISON.findall(text)[0]
        tests = [(operator, value)] if operator else [(">=", value), ("<=", value)]
    return [Bound(field, operator, _limit(field, operator, value)) for operator, value in tests]


def _limit(field: str, operator: str, value: str) -> str | int:
    if field == "comments":
        return max(min(int(value), 2**32), -1)
    if "t" not in value and operator in (">", "<="):  # A date stands for its whole day.
        value += "t23:59:59"
    return parse_time(value.upper(), "Search", field)
