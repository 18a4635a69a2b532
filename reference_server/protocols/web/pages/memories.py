"""One memory, conversation or pull request; its revisions; and the graph of them all."""

from flask import Response

from reference_server.domain.paging import EVERYTHING, Window
from reference_server.domain.repos.repos import RepoName
from reference_server.protocols.web import differences
from reference_server.protocols.web.paging import window
from reference_server.protocols.web.replies import page, plain
from reference_server.protocols.web.routes import web
from reference_server.protocols.web.session import viewer
from reference_server.services.inspector import inspection
from reference_server.services.issues import comments, issues, timeline
from reference_server.services.pulls import pulls, reviews
from reference_server.services.repos import repos

_EVENTS = 500  # A comment's link leads to the first page, so few issues should need a second.
_LINKS = 200
_NEAR_LINKS = Window(0, 20)
_REVISIONS = 20


@web.get("/<home:ref>/issues/<int:number>")
@web.get("/<home:ref>/pull/<int:number>")
def issue(ref: RepoName, number: int) -> Response:
    ctx, shown = viewer(), window(_EVENTS)
    it = issues.get(ctx, ref, number)
    pull = pulls.get(ctx, ref, number) if it.is_pull else None
    return page(
        "issue.html",
        title=it.title,
        repo=it.repo,
        issue=pull.issue if pull else it,
        pull=pull,
        reviews=reviews.of_pull(ctx, pull, EVERYTHING).items if pull else [],
        events=timeline.everything(ctx, ref, number, shown)[1],
        links=inspection.links(ctx, ref, number, _NEAR_LINKS),
        size=shown.limit,
    )


@web.get("/<home:ref>/issues/<int:number>/raw")
def raw_issue(ref: RepoName, number: int) -> Response:
    return plain(issues.get(viewer(), ref, number).body or "")


@web.get("/<home:ref>/issues/comments/<int:key>/raw")
def raw_comment(ref: RepoName, key: int) -> Response:
    return plain(comments.get(viewer(), ref, key)[1].body)


@web.get("/<home:ref>/issues/<int:number>/revisions")
def revisions(ref: RepoName, number: int) -> Response:
    it, changes = inspection.revisions(viewer(), ref, number, window(_REVISIONS))
    return page(
        "revisions.html",
        title=f"Revisions of #{number}",
        repo=it.repo,
        issue=it,
        changes=changes,
        between=differences.between,
        size=_REVISIONS,
    )


@web.get("/<home:ref>/graph")
def graph(ref: RepoName) -> Response:
    links = inspection.links(viewer(), ref, None, window(_LINKS))
    return page(
        "graph.html", title="Graph", repo=repos.get(viewer(), ref), links=links, size=_LINKS
    )
