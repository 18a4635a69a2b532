"""Finding the issues and people that Markdown text mentions.

Unlike `re`, `regex` lets other threads run while it scans a long text.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

import regex

from reference_server.domain.repos import RepoName

T = TypeVar("T")

MAX_MENTIONS = 1000

NOT_PROSE = regex.compile(
    r"""
      ^[ ]{0,3} (?P<fence>`{3,}+|~{3,}+) [^`\n]*+ \n .*? (?: ^[ ]{0,3} (?P=fence) | \Z )
    | <!-- .*? (?: --> | \Z )
    | (?<!`) (?P<ticks>`{1,8}+) (?!`) [^\n]*? (?<!`) (?P=ticks) (?!`)
    """,
    regex.VERBOSE | regex.MULTILINE | regex.DOTALL,
)
_REPO = r"(?P<owner>[A-Za-z0-9-]{1,39})/(?P<name>[A-Za-z0-9._-]{1,100})"
_NUMBER = r"(?P<number>[0-9]{1,9})(?![0-9A-Za-z_])"
_SHORT = rf"(?<![0-9A-Za-z_/&\\.-])(?:(?:{_REPO})?#|GH-){_NUMBER}"
_LINK = rf"https?://(?P<host>[^/\s]{{1,255}})/(?:api/v3/repos/)?{_REPO}/(?:issues|pull)/{_NUMBER}"
_KEYWORD = r"\b(?i:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?::[ \t]*+|[ \t]++)"
_MENTIONS = [regex.compile(form) for form in (_SHORT, _LINK)]
_CLOSINGS = [regex.compile(_KEYWORD + form) for form in (_SHORT, _LINK)]
_PERSON = regex.compile(r"(?<![0-9A-Za-z_/])@([A-Za-z0-9][A-Za-z0-9-]{0,38})(?![A-Za-z0-9-])")


class IssueRef(NamedTuple):
    repo: RepoName | None  # None means the repository that holds the text.
    number: int


def mentioned_issues(text: str, host: str) -> list[IssueRef]:
    """Each `#N`, `GH-N`, `owner/repo#N` and link to an issue on `host`, if it is in prose."""
    return _issues(_MENTIONS, text, host)


def closed_issues(text: str, host: str) -> list[IssueRef]:
    """Those mentions that follow one of GitHub's closing keywords, as in `Fixes #1`."""
    return _issues(_CLOSINGS, text, host)


def mentioned_logins(text: str) -> list[str]:
    return _first(match[1] for match in _matches([_PERSON], text)) if "@" in text else []


def _issues(patterns: list[regex.Pattern[str]], text: str, host: str) -> list[IssueRef]:
    if not any(sign in text for sign in ("#", "GH-", "://")):
        return []
    return _first(
        IssueRef(RepoName(it["owner"], it["name"]) if it["owner"] else None, int(it["number"]))
        for it in (match.groupdict() for match in _matches(patterns, text))
        if it.get("host", host).lower() == host.lower()
    )


def _matches(patterns: list[regex.Pattern[str]], text: str) -> Iterator[regex.Match[str]]:
    prose = NOT_PROSE.sub("\n", text)
    return (match for pattern in patterns for match in pattern.finditer(prose))


def _first(found: Iterable[T]) -> list[T]:
    distinct: dict[T, None] = {}
    for item in found:
        distinct[item] = None
        if len(distinct) == MAX_MENTIONS:
            break
    return list(distinct)
