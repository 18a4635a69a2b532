"""Searching issues and repositories."""

from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from reference_server.domain.issues.issues import Issue
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Repo, RepoFilter, RepoName, RepoSort
from reference_server.domain.search.meaning import blend
from reference_server.domain.search.qualifiers import Qualifier, extract
from reference_server.domain.search.query import SearchQuery, parse_query
from reference_server.services.access import readable
from reference_server.services.context import Context
from reference_server.services.search import matching, meaning
from reference_server.services.search.lag import lagging
from reference_server.storage.issues.lists import Scope


class Standing(NamedTuple):
    rank: int  # From 1.
    score: float


class Hit(Struct, frozen=True):
    issue: Issue
    score: float
    by_words: Standing | None = None
    by_meaning: Standing | None = None  # Its score is a cosine.


def understand(ctx: Context, text: str) -> SearchQuery:
    return lagging(ctx, text, parse_query(text, ctx.actor.login if ctx.actor else None))


def issues(ctx: Context, query: SearchQuery, window: Window) -> Paged[Hit]:
    with ctx.store.reading() as tx:
        repo = readable(tx, ctx.actor, query.repo) if query.repo else None
        if query.repo and not repo:
            return Paged([], 0)
        scope = Scope(ctx.actor, repo)
        if not query.text:
            page = tx.issue_lists.matching(scope, query.filter, window)
            return Paged([Hit(issue, 1.0) for issue in page.items], page.total)
        ranking = matching.by_words(ctx.store, tx, scope, query)
        cosines = meaning.cosines(ctx.store, tx, scope, query)
        enough = None if cosines or query.sorted else min(sum(window), ranking.total)
        scores = words = dict(islice(ranking, enough))
        if cosines:
            scores = blend(words, cosines, set(islice(words, ranking.complete)))
        order = tx.issue_lists.among(scope, query.filter, scores) if query.sorted else scores
        page_ids = window.of(list(order)).items
        by_words = _standings(page_ids, words)
        by_meaning = _standings(page_ids, dict(sorted(cosines.items(), key=lambda it: -it[1])))
        hits = [
            Hit(it, scores[it.id], by_words.get(it.id), by_meaning.get(it.id))
            for it in tx.issue_lists.load(scope, page_ids)
        ]
        return Paged(hits, len(scores) if cosines else ranking.total)


def _standings(wanted: list[int], best_first: dict[int, float]) -> dict[int, Standing]:
    ranks = {key: rank for rank, key in enumerate(best_first, 1)}
    return {key: Standing(ranks[key], best_first[key]) for key in wanted if key in ranks}


def repos(ctx: Context, text: str, sort: RepoSort, descending: bool, window: Window) -> Paged[Repo]:
    """Repositories whose name or description has every word."""
    settings: dict[str, str] = {}

    def accept(qualifier: Qualifier) -> bool:
        key = "user" if qualifier.key in ("org", "owner") else qualifier.key
        if known := key in ("user", "repo", "is", "in", "fork") and not qualifier.negated:
            settings[key] = ",".join(qualifier.values).lower()
        return known

    words = extract(text, accept).replace('"', " ").split()
    owner = settings.get("user")
    with ctx.store.reading() as tx:
        ids = None
        if "repo" in settings:
            login, _, name = settings["repo"].partition("/")
            repo = readable(tx, ctx.actor, RepoName(login, name))
            ids = (repo.id,) if repo else ()
        wanted = RepoFilter(
            owner=ctx.actor.login if owner == "@me" and ctx.actor else owner,
            private={"private": True, "public": False}.get(settings.get("is", "")),
            words=tuple(dict.fromkeys(words)),
            in_names=settings.get("in") != "description",
            in_descriptions=settings.get("in") != "name",
            ids=() if settings.get("fork") == "only" else ids,
            sort=sort,
            descending=descending,
        )
        return tx.repos.readable(ctx.actor, wanted, window)
