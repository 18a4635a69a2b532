"""Memories, conversations, issues and pull requests, by label and state."""

from flask import Response, request
from msgspec.structs import replace

from reference_server.domain.issues.filters import Condition, IssueFilter
from reference_server.domain.issues.issues import State
from reference_server.domain.paging import Window
from reference_server.domain.repos import RepoName
from reference_server.protocols.web.paging import window
from reference_server.protocols.web.replies import page
from reference_server.protocols.web.routes import web
from reference_server.protocols.web.session import viewer
from reference_server.services.inspector import inspection
from reference_server.services.issues import issues, labels, milestones

_STATES: tuple[State, ...] = ("open", "closed")
_MAX_LABELS = 20
_COUNT_ONLY = Window(0, 0)


@web.get("/<home:ref>")
def memories(ref: RepoName) -> Response:
    return _listing(ref, "Memories", Condition("label", ("type:memory",)), state="open")


@web.get("/<home:ref>/conversations")
def conversations(ref: RepoName) -> Response:
    return _listing(ref, "Conversations", Condition("label", ("type:conversation",)))


@web.get("/<home:ref>/issues")
def all_issues(ref: RepoName) -> Response:
    return _listing(ref, "All issues", Condition("is", ("issue",)))


@web.get("/<home:ref>/pulls")
def pull_requests(ref: RepoName) -> Response:
    return _listing(ref, "Pull requests", Condition("is", ("pr",)))


@web.get("/<home:ref>/labels/<path:name>")
def label(ref: RepoName, name: str) -> Response:
    _, it = labels.get(viewer(), ref, name)
    return _listing(ref, f"Label {it.name}", Condition("label", (it.name,)), about=it.description)


@web.get("/<home:ref>/milestone/<int:number>")
def milestone(ref: RepoName, number: int) -> Response:
    _, it = milestones.get(viewer(), ref, number)
    within = Condition("milestone_number", (str(number),))
    return _listing(ref, f"Milestone {it.title}", within, about=it.description)


def _listing(
    ref: RepoName, title: str, within: Condition, *, state: str = "all", about: str | None = None
) -> Response:
    ctx, state = viewer(), request.args.get("state", state)
    chosen = request.args.getlist("label")[:_MAX_LABELS]
    wanted = IssueFilter(
        state=next((it for it in _STATES if it == state), None),
        conditions=(within, *(Condition("label", (name,)) for name in chosen)),
    )
    counts = dict.fromkeys(chosen, 0) | inspection.label_counts(ctx, ref, wanted)
    facets: dict[str, dict[str, int]] = {"kind": {}, "topic": {}, "label": {}}
    for name, count in counts.items():
        if name not in within.values:
            facets.get(name.partition(":")[0], facets["label"])[name] = count
    return page(
        "list.html",
        title=title,
        about=about,
        repo=ctx.repo(ref),
        issues=issues.in_repo(ctx, ref, wanted, window()),
        state=wanted.state or "all",
        states={
            it: issues.in_repo(ctx, ref, replace(wanted, state=it), _COUNT_ONLY).total
            for it in _STATES
        },
        chosen=chosen,
        facets=facets,
    )
