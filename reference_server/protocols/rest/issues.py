"""Issues, with their assignees, locks, labels, comments, milestones and timelines."""

from msgspec import Struct

from reference_server.domain.accounts import Account
from reference_server.domain.errors import Invalid
from reference_server.domain.inputs import Names, parse
from reference_server.domain.issues.filters import (
    Bound,
    CommentFilter,
    Condition,
    Facet,
    IssueFilter,
    IssueSort,
)
from reference_server.domain.issues.issues import Issue, LockReason, MilestoneSort, State
from reference_server.domain.paging import Paged, Window
from reference_server.protocols.rest.render import events
from reference_server.protocols.rest.render import issues as render
from reference_server.protocols.rest.requests import (
    body,
    choice,
    choice_or_all,
    comma_list,
    descending,
    flag,
    json_body,
    moment,
    parameter,
    window,
)
from reference_server.protocols.rest.routes import REPO, Routes, api
from reference_server.services.context import Context
from reference_server.services.issues import comments, issues, labels, milestones, timeline
from reference_server.services.orgs import orgs
from reference_server.services.pulls import pulls

ISSUE = f"{REPO}/issues/<int:number>"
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


class _Labels(Struct):
    labels: issues.LabelNames


def sent_names() -> issues.LabelNames:
    """`{"labels": [...]}`, or the bare array that PyGithub sends."""
    data = json_body()
    return parse({"labels": data} if isinstance(data, list) else data, _Labels, "Label").labels


def _sent_logins() -> list[str]:
    return body(_Assignees, "Issue").assignees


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


def _condition(name: str, facet: Facet, *, wildcards: bool = False) -> list[Condition]:
    value = parameter(name)
    if wildcards and value in ("*", "none"):
        return [Condition("has", (name,), negated=value == "none")]
    return [Condition(facet, (value,))] if value else []


def _repo_filter() -> IssueFilter:
    return _filter(
        *_condition("creator", "author"),
        *_condition("mentioned", "mentions"),
        *_condition("assignee", "assignee", wildcards=True),
        *_condition("milestone", "milestone_number", wildcards=True),
    )


def _own_issues(ctx: Context, user: Account, window: Window, org: str = "") -> Paged[Issue]:
    conditions = []
    if facet := _OWN_FILTERS[choice("filter", tuple(_OWN_FILTERS), "assigned")]:
        conditions.append(Condition(facet, (user.login,)))
    if org:
        conditions.append(Condition("owner", (orgs.get(ctx, org).account.login,)))
    return issues.across_repos(ctx, _filter(*conditions), window)


def _comment_filter() -> CommentFilter:
    return CommentFilter(
        since=moment("since"),
        sort=choice("sort", ("created", "updated"), "created"),
        descending=descending(by_default=False),
        threaded=flag("threaded"),
    )


for _place in ("", "/user", "/orgs/<org>"):
    Routes(api).add(f"GET {_place}/issues", _own_issues, render.issue_with_repo)

_issues = Routes(api, f"{REPO}/issues", "Issue")
_issues.add("POST", issues.create, render.issue, 201)
_issues.add("GET", issues.in_repo, render.issue, wanted=_repo_filter)
_issues.add("GET /events", timeline.changes_in_repo, events.event_with_issue)
_issues.add("GET /events/<int:key>", timeline.change, events.event_with_issue)

_issue = Routes(api, ISSUE, "Issue")
_issue.add("GET", issues.get, render.issue)
_issue.add("PATCH", pulls.edit_issue_or_pull, render.issue)
_issue.add("POST /assignees", issues.add_assignees, render.issue, 201, logins=_sent_logins)
_issue.add("DELETE /assignees", issues.remove_assignees, render.issue, logins=_sent_logins)
_issue.add("PUT /lock", issues.lock, reason=lambda: body(_Lock, "Issue").lock_reason)
_issue.add("DELETE /lock", issues.edit, changes=lambda: issues.IssueChanges(locked=False))
_issue.add("GET /timeline", timeline.everything, events.event)
_issue.add("GET /events", timeline.changes, events.event)

_attached = Routes(api, f"{ISSUE}/labels")
_attached.add("GET", issues.get, lambda site, it: window().of(render.labels(site, it)))
_attached.add("POST", issues.add_labels, render.labels, names=sent_names)
_attached.add("PUT", issues.set_labels, render.labels, names=sent_names)
_attached.add("DELETE", issues.set_labels, names=list)
_attached.add("DELETE /<path:name>", issues.remove_label, render.labels)

_labels = Routes(api, f"{REPO}/labels", "Label")
_labels.add("POST", labels.create, render.label, 201)
_labels.add("GET", labels.in_repo, render.label)
_labels.add("GET /<path:name>", labels.get, render.label)
_labels.add("PATCH /<path:name>", labels.edit, render.label)
_labels.add("DELETE /<path:name>", labels.delete)

_thread = Routes(api, f"{ISSUE}/comments", "IssueComment")
_thread.add("POST", comments.create, render.comment, 201)
_thread.add("GET", comments.find, render.comment, wanted=_comment_filter)

_comments = Routes(api, f"{REPO}/issues/comments", "IssueComment")
_comments.add("GET", comments.find, render.comment, number=lambda: None, wanted=_comment_filter)
_comments.add("GET /<int:key>", comments.get, render.comment)
_comments.add("PATCH /<int:key>", comments.edit, render.comment)
_comments.add("DELETE /<int:key>", comments.delete)
_comments.add("PUT /<int:key>/pin", comments.pin, render.comment)
_comments.add("DELETE /<int:key>/pin", comments.unpin)

_milestones = Routes(api, f"{REPO}/milestones", "Milestone")
_milestones.add("POST", milestones.create, render.milestone, 201)
_milestones.add(
    "GET",
    milestones.in_repo,
    render.milestone,
    state=lambda: choice_or_all("state", State, "open"),
    sort=lambda: choice("sort", MilestoneSort, "due_on"),
    descending=lambda: descending(by_default=False),
)
_milestones.add("GET /<int:number>", milestones.get, render.milestone)
_milestones.add("PATCH /<int:number>", milestones.edit, render.milestone)
_milestones.add("DELETE /<int:number>", milestones.delete)
