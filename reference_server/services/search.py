"""Searching issues and repositories."""

from msgspec import Struct

from reference_server.domain.issues import Issue
from reference_server.domain.paging import Paged, Window
from reference_server.domain.qualifiers import Qualifier, extract
from reference_server.domain.repos import Repo, RepoFilter, RepoName, RepoSort
from reference_server.domain.search_query import SearchQuery, parse_query
from reference_server.services import matching
from reference_server.services.access import readable
from reference_server.services.context import Context
from reference_server.services.lag import lagging
from reference_server.storage.issue_lists import Scope


class Hit(Struct, frozen=True):
    issue: Issue
    score: float
    rank: int | None  # From 1, by words. None if the query has only qualifiers.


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
            return Paged([Hit(issue, 1.0, None) for issue in page.items], page.total)
        ranking = matching.by_words(ctx.store, tx, scope, query, window)
        places = {key: place for place, key in enumerate(ranking.scores, ranking.skipped + 1)}
        found = tx.issue_lists.load(scope, ranking.page(window))
        hits = [Hit(issue, ranking.scores[issue.id], places[issue.id]) for issue in found]
        return Paged(hits, ranking.total)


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
            words=tuple(words),
            in_names=settings.get("in") != "description",
            in_descriptions=settings.get("in") != "name",
            ids=() if settings.get("fork") == "only" else ids,
            sort=sort,
            descending=descending,
        )
        return tx.repos.readable(ctx.actor, wanted, window)
