"""Why a search did or did not give one memory. Every finding comes from running a real search."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from reference_server.domain.issues.filters import Condition, IssueFilter
from reference_server.domain.issues.issues import Issue
from reference_server.domain.paging import Window
from reference_server.domain.repos import RepoName
from reference_server.domain.search.query import SearchQuery
from reference_server.services.context import Context
from reference_server.services.search import search

MAX_RANK = 1000
_FIRST = Window(0, 1)


class Diagnosis(NamedTuple):
    is_elsewhere: bool  # The search is of another repository.
    unmet: IssueFilter  # The filters that leave it out.
    by_words: search.Hit | None  # What the text alone makes of it, if it matches.
    rank: int | None  # From 1, if it is among the first `MAX_RANK` hits.

    @property
    def is_filtered_out(self) -> bool:
        return self.is_elsewhere or self.unmet != IssueFilter()


def diagnose(ctx: Context, query: SearchQuery, memory: Issue) -> Diagnosis:
    home = RepoName(*memory.repo.full_name.split("/"))
    itself = Condition("number", (str(memory.number),))

    def hit(text: str, wanted: IssueFilter) -> search.Hit | None:
        wanted = replace(wanted, conditions=(itself, *wanted.conditions))
        narrowed = replace(query, repo=home, filter=wanted, text=text)
        return next(iter(search.issues(ctx, narrowed, _FIRST).items), None)

    asked = query.filter
    unmet = IssueFilter(
        state=None if hit("", IssueFilter(state=asked.state)) else asked.state,
        conditions=tuple(
            it for it in asked.conditions if not hit("", IssueFilter(conditions=(it,)))
        ),
        bounds=tuple(it for it in asked.bounds if not hit("", IssueFilter(bounds=(it,)))),
    )
    by_text = hit(query.text, IssueFilter())
    ranks = (rank for rank, it in enumerate(_hits(ctx, query), 1) if it.issue.id == memory.id)
    rank = next(ranks, None)
    is_elsewhere = query.repo is not None and "/".join(query.repo).lower() != "/".join(home).lower()
    return Diagnosis(
        is_elsewhere=is_elsewhere and rank is None,  # A repository's former name still finds it.
        unmet=unmet,
        by_words=by_text if by_text and (by_text.by_words or not query.text) else None,
        rank=rank,
    )


def _hits(ctx: Context, query: SearchQuery) -> Iterator[search.Hit]:
    for offset in range(0, MAX_RANK, 100):
        page = search.issues(ctx, query, Window(offset, 100))
        yield from page.items
        if offset + 100 >= page.total:
            return
