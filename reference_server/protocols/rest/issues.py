"""Issues, with their assignees and locks."""

from functools import partial

from flask import Response, request
from msgspec import Struct

from reference_server.domain.errors import Invalid
from reference_server.domain.inputs import Names
from reference_server.domain.issues.filters import Bound, Condition, Facet, IssueFilter, IssueSort
from reference_server.domain.issues.issues import LockReason, State
from reference_server.domain.repos.repos import RepoRef
from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.render import issues as render
from reference_server.protocols.rest.replies import created, listing, no_content, reply
from reference_server.protocols.rest.requests import (
    body,
    choice,
    choice_or_all,
    comma_list,
    descending,
    moment,
    window,
)
from reference_server.protocols.rest.routes import api, signed_in
from reference_server.services.issues import issues, labels
from reference_server.services.orgs import orgs
from reference_server.services.pulls import pulls

_OWN_FILTERS: dict[str, Facet | None] = {
    "assigned": "assignee",
    "created": "author",
    "mentioned": "mentions",
    "subscribed": "involves",
    "repos": None,
    "all": None,
}


class _Assignees(Struct):
    assignees: Names


class _Lock(Struct):
    lock_reason: LockReason | None = None


@api.post("/repos/<repo:ref>/issues")
def create_issue(ref: RepoRef) -> Response:
    issue = issues.create(context(), ref, body(issues.NewIssue, "Issue"))
    return created(render.issue(site(), issue))


@api.get("/repos/<repo:ref>/issues")
def list_issues(ref: RepoRef) -> Response:
    wanted = _filter(
        *_condition("creator", "author"),
        *_condition("mentioned", "mentions"),
        *_condition("assignee", "assignee", wildcards=True),
        *_condition("milestone", "milestone_number", wildcards=True),
    )
    return listing(issues.in_repo(context(), ref, wanted, window()), partial(render.issue, site()))


@api.get("/issues")
@api.get("/user/issues")
@api.get("/orgs/<org>/issues")
@signed_in
def list_own_issues(org: str | None = None) -> Response:
    ctx, bases = context(), site()
    conditions = []
    if facet := _OWN_FILTERS[choice("filter", tuple(_OWN_FILTERS), "assigned")]:
        conditions.append(Condition(facet, (ctx.user.login,)))
    if org is not None:
        conditions.append(Condition("owner", (orgs.get(ctx, org).account.login,)))
    page = issues.across_repos(ctx, _filter(*conditions), window())
    return listing(page, partial(render.issue_with_repo, bases))


@api.get("/repos/<repo:ref>/issues/<int:number>")
def get_issue(ref: RepoRef, number: int) -> Response:
    return reply(render.issue(site(), issues.get(context(), ref, number)))


@api.patch("/repos/<repo:ref>/issues/<int:number>")
def edit_issue(ref: RepoRef, number: int) -> Response:
    issue = pulls.edit_issue_or_pull(context(), ref, number, body(issues.IssueChanges, "Issue"))
    return reply(render.issue(site(), issue))


@api.post("/repos/<repo:ref>/issues/<int:number>/assignees")
def add_assignees(ref: RepoRef, number: int) -> Response:
    issue = issues.add_assignees(context(), ref, number, body(_Assignees, "Issue").assignees)
    return created(render.issue(site(), issue))


@api.delete("/repos/<repo:ref>/issues/<int:number>/assignees")
def remove_assignees(ref: RepoRef, number: int) -> Response:
    issue = issues.remove_assignees(context(), ref, number, body(_Assignees, "Issue").assignees)
    return reply(render.issue(site(), issue))


@api.put("/repos/<repo:ref>/issues/<int:number>/lock")
def lock_issue(ref: RepoRef, number: int) -> Response:
    issues.lock(context(), ref, number, body(_Lock, "Issue").lock_reason)
    return no_content()


@api.delete("/repos/<repo:ref>/issues/<int:number>/lock")
def unlock_issue(ref: RepoRef, number: int) -> Response:
    issues.edit(context(), ref, number, issues.IssueChanges(locked=False))
    return no_content()


def _filter(*conditions: Condition) -> IssueFilter:
    """The given conditions, and the parameters that every list of issues takes."""
    names, since = comma_list("labels"), moment("since")
    if len(names) > labels.MAX_PER_ISSUE:
        raise Invalid("Request", "labels", f"cannot be more than {labels.MAX_PER_ISSUE}")
    return IssueFilter(
        state=choice_or_all("state", State, "open"),
        conditions=(*conditions, *(Condition("label", (name,)) for name in names)),
        bounds=(Bound("updated_at", ">=", since),) if since else (),
        sort=choice("sort", IssueSort, "created"),
        descending=descending(by_default=True),
    )


def _condition(parameter: str, facet: Facet, *, wildcards: bool = False) -> list[Condition]:
    value = request.args.get(parameter)
    if wildcards and value in ("*", "none"):
        return [Condition("has", (parameter,), negated=value == "none")]
    return [Condition(facet, (value,))] if value else []
