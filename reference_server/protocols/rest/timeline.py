"""Issue events and timelines."""

from functools import partial

from flask import Response

from reference_server.domain.repos.repos import RepoRef
from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.render import events as render
from reference_server.protocols.rest.replies import listing, reply
from reference_server.protocols.rest.requests import window
from reference_server.protocols.rest.routes import api
from reference_server.services.issues import timeline


@api.get("/repos/<repo:ref>/issues/<int:number>/timeline")
def get_timeline(ref: RepoRef, number: int) -> Response:
    repo, page = timeline.everything(context(), ref, number, window())
    return listing(page, partial(render.event, site(), repo))


@api.get("/repos/<repo:ref>/issues/<int:number>/events")
def list_issue_events(ref: RepoRef, number: int) -> Response:
    repo, page = timeline.changes(context(), ref, number, window())
    return listing(page, partial(render.event, site(), repo))


@api.get("/repos/<repo:ref>/issues/events")
def list_repo_events(ref: RepoRef) -> Response:
    page = timeline.changes_in_repo(context(), ref, window())
    return listing(page, partial(render.event_with_issue, site()))


@api.get("/repos/<repo:ref>/issues/events/<int:key>")
def get_event(ref: RepoRef, key: int) -> Response:
    return reply(render.event_with_issue(site(), timeline.change(context(), ref, key)))
