"""Finding the issues and people that Markdown text mentions."""

import re
from typing import NamedTuple

from reference_server.domain.repos.repos import RepoName

MAX_MENTIONS = 1000

NOT_PROSE = re.compile(
    r"""
      ^[ ]{0,3} (?P<fence>`{3,}+|~{3,}+) [^`\n]*+ \n .*? (?: ^[ ]{0,3} (?P=fence) | \Z )
    | <!-- .*? (?: --> | \Z )
    | (?<!`) (?P<ticks>`{1,8}+) (?!`) [^\n]*? (?<!`) (?P=ticks) (?!`)
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_REPO = r"([A-Za-z0-9-]{1,39})/([A-Za-z0-9._-]{1,100})"
_NUMBER = r"([0-9]{1,9})(?![0-9A-Za-z_])"
_SHORT = re.compile(rf"(?<![0-9A-Za-z_/&\\.-])(?:{_REPO})?#{_NUMBER}")
_LINK = re.compile(
    rf"https?://([^/\s]{{1,255}})/(?:api/v3/repos/)?{_REPO}/(?:issues|pull)/{_NUMBER}"
)
_PERSON = re.compile(r"(?<![0-9A-Za-z_/])@([A-Za-z0-9][A-Za-z0-9-]{0,38})(?![A-Za-z0-9-])")


class IssueRef(NamedTuple):
    repo: RepoName | None  # None means the repository that holds the text.
    number: int


def mentioned_issues(text: str, host: str) -> list[IssueRef]:
    """Each `#N`, `owner/repo#N` and link to an issue on `host`, outside code and HTML comments."""
    if "#" not in text and "://" not in text:
        return []
    prose = NOT_PROSE.sub(" ", text)
    links = [link[1:] for link in _LINK.findall(prose) if link[0].lower() == host.lower()]
    refs = (
        IssueRef(RepoName(owner, name) if owner else None, int(number))
        for owner, name, number in _SHORT.findall(prose) + links
    )
    return list(dict.fromkeys(refs))[:MAX_MENTIONS]


def mentioned_logins(text: str) -> list[str]:
    if "@" not in text:
        return []
    return list(dict.fromkeys(_PERSON.findall(NOT_PROSE.sub(" ", text))))[:MAX_MENTIONS]
