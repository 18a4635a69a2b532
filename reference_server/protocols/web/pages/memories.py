"""One memory, conversation or pull request; its revisions; and the graph of them all."""

from itertools import accumulate

from flask import Response

from reference_server.domain.issues.events import Event
from reference_server.domain.paging import EVERYTHING, Paged, Window
from reference_server.domain.repos import RepoName
from reference_server.protocols.web import differences
from reference_server.protocols.web.paging import first_item, window
from reference_server.protocols.web.prose import MAX_PER_PAGE, MAX_TEXT
from reference_server.protocols.web.replies import page, plain
from reference_server.protocols.web.routes import web
from reference_server.protocols.web.session import viewer
from reference_server.services.inspector import inspection
from reference_server.services.issues import comments, issues, timeline
from reference_server.services.pulls import pulls, reviews

_EVENTS = 500
_SIGNPOSTS = 5000
_LINKS = 200
_NEAR_LINKS = Window(0, 20)
_REVISIONS = 20


@web.get("/<home:ref>/issues/<int:number>")
@web.get("/<home:ref>/pull/<int:number>")
def issue(ref: RepoName, number: int) -> Response:
    ctx, start = viewer(), first_item()
    it = issues.get(ctx, ref, number)
    pull = pulls.get(ctx, ref, number) if it.is_pull else None
    _, events = timeline.everything(ctx, ref, number, Window(start, _EVENTS))
    earlier = Window(max(start - _EVENTS, 0), min(start, _EVENTS))
    before = timeline.everything(ctx, ref, number, earlier)[1].items if start else []
    return page(
        "issue.html",
        title=it.title,
        repo=it.repo,
        issue=pull.issue if pull else it,
        pull=pull,
        reviews=reviews.find(ctx, ref, number, EVERYTHING)[1].items if pull else [],
        events=Paged(events.items[: _fitting(events.items)], events.total),
        start=start,
        positions=inspection.comment_positions(ctx, ref, number, _SIGNPOSTS),
        previous=start - _fitting(before[::-1]) if before else 0,
        links=inspection.links(ctx, ref, number, _NEAR_LINKS),
    )


def _fitting(events: list[Event]) -> int:
    """How many of them one page can show uncut, beside the issue's own text."""
    sizes = (min(len(it.comment.body), MAX_TEXT) if it.comment else 0 for it in events)
    return sum(total <= MAX_PER_PAGE - MAX_TEXT for total in accumulate(sizes))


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
    return page("graph.html", title="Graph", repo=viewer().repo(ref), links=links, size=_LINKS)
