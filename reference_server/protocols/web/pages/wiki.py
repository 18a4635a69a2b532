"""Wiki pages, with their backlinks and earlier versions."""

from flask import Response, request

from reference_server.domain.repos import RepoName
from reference_server.domain.wiki.pages import PageFilter
from reference_server.domain.wiki.slugs import title_of
from reference_server.protocols.web.paging import window
from reference_server.protocols.web.replies import page, plain
from reference_server.protocols.web.routes import web
from reference_server.protocols.web.session import viewer
from reference_server.services.wiki import browsing, pages

_REVISIONS = 30


@web.get("/<home:ref>/wiki")
def wiki(ref: RepoName) -> Response:
    repo, found = browsing.summaries(viewer(), ref, PageFilter(), window())
    return page("wiki.html", title="Wiki", repo=repo, pages=found, title_of=title_of)


@web.get("/<home:ref>/wiki/<path:slug>")
def wiki_page(ref: RepoName, slug: str) -> Response:
    ctx, commit = viewer(), request.args.get("ref")
    repo, it = pages.get(ctx, ref, slug, commit)
    if "raw" in request.args:
        return plain(it.body or "")
    return page(
        "wiki_page.html",
        title=title_of(slug),
        repo=repo,
        page=it,
        commit=commit,
        backlinks=[] if commit else pages.backlinks(ctx, ref, slug)[1],
        history=pages.history(ctx, ref, slug, window(_REVISIONS)),
        size=_REVISIONS,
    )
