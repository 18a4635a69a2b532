"""Milestones."""

from functools import partial

from flask import Response

from reference_server.domain.issues.issues import MilestoneSort, State
from reference_server.domain.repos.repos import RepoRef
from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.render import issues as render
from reference_server.protocols.rest.replies import created, listing, no_content, reply
from reference_server.protocols.rest.requests import body, choice, choice_or_all, descending, window
from reference_server.protocols.rest.routes import api
from reference_server.services.issues import milestones


@api.post("/repos/<repo:ref>/milestones")
def create_milestone(ref: RepoRef) -> Response:
    draft = body(milestones.NewMilestone, "Milestone")
    return created(render.milestone(site(), *milestones.create(context(), ref, draft)))


@api.get("/repos/<repo:ref>/milestones")
def list_milestones(ref: RepoRef) -> Response:
    state, sort = choice_or_all("state", State, "open"), choice("sort", MilestoneSort, "due_on")
    order = descending(by_default=False)
    repo, page = milestones.in_repo(context(), ref, state, sort, order, window())
    return listing(page, partial(render.milestone, site(), repo))


@api.get("/repos/<repo:ref>/milestones/<int:number>")
def get_milestone(ref: RepoRef, number: int) -> Response:
    return reply(render.milestone(site(), *milestones.get(context(), ref, number)))


@api.patch("/repos/<repo:ref>/milestones/<int:number>")
def edit_milestone(ref: RepoRef, number: int) -> Response:
    changes = body(milestones.MilestoneChanges, "Milestone")
    return reply(render.milestone(site(), *milestones.edit(context(), ref, number, changes)))


@api.delete("/repos/<repo:ref>/milestones/<int:number>")
def delete_milestone(ref: RepoRef, number: int) -> Response:
    milestones.delete(context(), ref, number)
    return no_content()
