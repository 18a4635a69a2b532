"""All that a write needs to know about a text. Work it out before taking the write lock."""

from msgspec import Struct

from reference_server.domain.issues.mentions import IssueRef, mentioned_issues, mentioned_logins
from reference_server.domain.search.words import terms


class Analysis(Struct, frozen=True):
    title_terms: list[str]
    body_terms: list[str]
    issues: list[IssueRef]
    logins: list[str]


def analyze(title: str, body: str | None, host: str, *, is_stored: bool = False) -> Analysis:
    """A body that `is_stored` is never refused: it may be older than a limit."""
    body_terms, text = terms(body or "", limited=not is_stored), f"{title}\n\n{body or ''}"
    return Analysis(terms(title), body_terms, mentioned_issues(text, host), mentioned_logins(text))
