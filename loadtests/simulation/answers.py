"""Judges a reply by what the agent knows. Each function raises WrongAnswer, or returns."""

from collections.abc import Collection, Iterable, Mapping
from math import inf
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.json import Decoder

from loadtests.plan import Memory


class Reply(NamedTuple):
    """A success, or a refusal that the caller said it would tolerate."""

    ok: bool
    content: bytes


class WrongAnswer(Exception):
    """The backend contradicts what it acknowledged. No budget excuses that."""


class Issue(msgspec.Struct, gc=False):
    number: int
    title: str


class Hit(Issue, gc=False):
    body: str | None = None


class PageContent(msgspec.Struct):
    body: str
    sha: str


class _Hits(msgspec.Struct):
    items: list[Hit] | None


class _PageHit(msgspec.Struct):
    slug: str


class _PageHits(msgspec.Struct):
    results: list[_PageHit] | None


_issue, _issues = Decoder(Issue).decode, Decoder(list[Issue]).decode
_hits, _page_hits = Decoder(_Hits).decode, Decoder(_PageHits).decode
_page = Decoder(PageContent).decode


def accepted(reply: Reply) -> bool:
    """For a reply of which the plugins read only the status."""
    return reply.ok


def created(title: str, reply: Reply) -> int:
    """Returns the new issue's number."""
    issue = _issue(reply.content)
    if issue.title != title:
        raise WrongAnswer(f"the reply to {title!r} is another issue, {issue.title!r}")
    return issue.number


def has_memory(memory: Memory, reply: Reply) -> bool:
    return _is_among(memory, _hits(reply.content).items or [])


def recalled(memory: Memory, crowd: float, reply: Reply) -> bool:
    """False if `crowd` other hits may have pushed it off the page, since no order is owed."""
    hits = _hits(reply.content).items or []
    return _found(f"the memory {memory.mark}", _is_among(memory, hits), len(hits), crowd)


def _is_among(memory: Memory, hits: list[Hit]) -> bool:
    found = False
    for hit in hits:
        if not hit.title.startswith("Memory: "):
            raise WrongAnswer(f"a search for memories found {hit.title!r}")
        if memory.mark in hit.title:
            if memory.text not in (hit.body or ""):
                raise WrongAnswer(f"the memory {memory.mark} was found without its text")
            found = True
    return found


def page_found(slug: str, crowd: float, reply: Reply) -> bool:
    """As for `recalled`."""
    slugs = [hit.slug for hit in _page_hits(reply.content).results or []]
    return _found(f"the page {slug}", slug in slugs, len(slugs), crowd)


def _found(what: str, present: bool, hits: int, crowd: float) -> bool:
    if not present and hits < crowd:
        raise WrongAnswer(f"{what} was not found; the search gave {hits} other hits")
    return present


def waiting_tasks(
    posted: int, claimed_at: Mapping[int, float], asked_at: float, per_page: int, reply: Reply
) -> list[int]:
    """Returns their numbers."""
    numbers = [issue.number for issue in _issues(reply.content)]
    if posted not in numbers and len(numbers) < per_page:
        raise WrongAnswer(f"the queue lacks task {posted}, which was just posted")
    if len(set(numbers)) < len(numbers):
        raise WrongAnswer("the queue lists a task twice")
    for number in numbers:
        if claimed_at.get(number, inf) < asked_at:
            raise WrongAnswer(f"the queue still lists task {number}, which was claimed")
    return numbers


def page_with(slug: str, texts: Iterable[str], reply: Reply) -> PageContent:
    page = _page(reply.content)
    for text in texts:
        if text not in page.body:
            raise WrongAnswer(f"the page {slug} lacks {text!r}, which was written to it")
    return page


def clone_with(folder: Path, files: Collection[str]) -> None:
    for name in files:
        if not (folder / name).is_file():
            raise WrongAnswer(f"a clone lacks {name}, which was pushed")
