"""Issues and comments, and all that pull requests have in common with issues."""

from collections.abc import Iterator, Sequence
from typing import Any

from reference_server.domain.issues.filters import Bound, Condition, Facet, IssueFilter, IssueSort
from reference_server.domain.issues.issues import Comment, Issue, Label, Milestone
from reference_server.domain.repos import Level, Repo
from reference_server.domain.times import parse_time
from reference_server.protocols.caller import context, site
from reference_server.protocols.graphql.connections import Connection, Paging, at_hand, listed, only
from reference_server.protocols.graphql.errors import unresolved
from reference_server.protocols.graphql.fields import Fields, Input, is_descending, lowered
from reference_server.protocols.graphql.nodes import kind_of
from reference_server.protocols.graphql.queries.repos import REPO, page_of
from reference_server.services.nodes import loaders
from reference_server.services.nodes.git_nodes import ProposedChange
from reference_server.services.nodes.loaders import InRepo
from reference_server.storage import listings

LOCK_REASONS = {
    "OFF_TOPIC": "off-topic",
    "TOO_HEATED": "too heated",
    "RESOLVED": "resolved",
    "SPAM": "spam",
}
_LOCK_NAMES = {reason: name for name, reason in LOCK_REASONS.items()}
_SORTS: dict[str, IssueSort] = {
    "CREATED_AT": "created",
    "UPDATED_AT": "updated",
    "COMMENTS": "comments",
}
_FACETS: dict[str, Facet] = {
    "assignee": "assignee",
    "created_by": "author",
    "mentioned": "mentions",
    "milestone_number": "milestone_number",
}


def path_of(issue: Issue) -> str:
    return f"/{issue.repo.full_name}/{'pull' if issue.is_pull else 'issues'}/{issue.number}"


def issue_of(node: Issue | ProposedChange) -> Issue:
    return node if isinstance(node, Issue) else node.issue


def _assignees(issue: Issue, **paging: Paging) -> Connection:
    return at_hand(issue.assignees, paging, [user.id for user in issue.assignees])


def _labels(issue: Issue, **paging: Paging) -> Connection:
    placed = [InRepo(issue.repo, label) for label in issue.labels]
    return at_hand(placed, paging, [label.id for label in issue.labels])


ISSUE_OR_PULL = Fields("Issue", "PullRequest")
ISSUE_OR_PULL.define_through(
    issue_of,
    id=lambda it: it.node_id,
    database_id=lambda it: it.id,
    full_database_id=lambda it: str(it.id),
    body=lambda it: it.body or "",
    url=lambda it: site().web + path_of(it),
    resource_path=path_of,
    state=lambda it: "MERGED" if it.merged_at else it.state.upper(),
    state_reason=lambda it: it.state_reason and it.state_reason.upper(),
    closed=lambda it: it.state == "closed",
    active_lock_reason=lambda it: _LOCK_NAMES.get(it.lock_reason),
    viewer_did_author=lambda it: it.author.id == context().user.id,
    viewer_can_update=lambda it: it.repo.level >= Level.WRITE,
    repository=lambda it: it.repo,
    milestone=lambda it: it.milestone and InRepo(it.repo, it.milestone),
    labels=_labels,
    assignees=_assignees,
    assigned_actors=_assignees,
)

COMMENT = Fields("IssueComment")
COMMENT.define(
    database_id=lambda it: it.item.id,
    full_database_id=lambda it: str(it.item.id),
    url=lambda it: f"{page_of(it.repo)}/issues/{it.item.issue_number}#issuecomment-{it.item.id}",
    viewer_did_author=lambda it: it.item.author.id == context().user.id,
    includes_created_edit=lambda it: it.item.updated_at != it.item.created_at,
)


@ISSUE_OR_PULL.batch
def comments(
    parents: list[Issue | ProposedChange], order_by: Input | None = None, **paging: Paging
) -> list[Connection]:
    listing = listings.comments(by_update=bool(order_by), descending=is_descending(order_by))
    return listed(parents, listing, loaders.comments, paging)


def _issues_of_comments(parents: list[InRepo[Comment]]) -> list[object]:
    found = loaders.load(context(), loaders.issues, list({it.item.issue_id for it in parents}))
    nodes = (found.get(it.item.issue_id) for it in parents)
    return [issue_of(node) if node else unresolved("the comment's Issue") for node in nodes]


def numbered(repos: list[Repo], number: int, what: str, *kinds: str) -> list[object]:
    return [
        node if kind_of(node) in kinds else unresolved(f"{what} with the number of {number}")
        for node in only(repos, listings.numbered(number), loaders.issues)
    ]


@REPO.batch
def issue(repos: list[Repo], number: int) -> list[object]:
    return numbered(repos, number, "an Issue", "Issue")


@REPO.batch
def issue_or_pull_request(repos: list[Repo], number: int) -> list[object]:
    return numbered(repos, number, "an issue or pull request", "Issue", "PullRequest")


@REPO.batch
def issues(repos: list[Repo], **arguments: Any) -> list[Connection]:
    return _issues(repos, "repo", **arguments)


def _issues_with_label(parents: list[InRepo[Label]], **arguments: Any) -> list[Connection]:
    return _issues([it.item for it in parents], "label", **arguments)


def _issues_in_milestone(parents: list[InRepo[Milestone]], **arguments: Any) -> list[Connection]:
    return _issues([it.item for it in parents], "milestone", **arguments)


COMMENT.define_batches(issue=_issues_of_comments)
Fields("Label").define_batches(issues=_issues_with_label)
Fields("Milestone").define_batches(issues=_issues_in_milestone)


def _issues(
    parents: Sequence[Repo | Label | Milestone],
    parent: listings.IssueParent,
    states: list[str] | None = None,
    labels: list[str] | None = None,
    filter_by: Input | None = None,
    order_by: Input | None = None,
    **paging: Paging,
) -> list[Connection]:
    filters = filter_by or {}
    wanted_states = set(lowered(filters.get("states") or states or ()))
    since = filters.get("since") and parse_time(filters["since"], "IssueFilters", "since")
    wanted = IssueFilter(
        state=wanted_states.pop() if len(wanted_states) == 1 else None,
        conditions=(Condition("is", ("issue",)), *any_label(labels), *_conditions(filters)),
        bounds=(Bound("updated_at", ">=", since),) if since else (),
        sort=sort_of(order_by),
        descending=is_descending(order_by),
    )
    return listed(parents, listings.issues(wanted, parent), loaders.issues, paging)


def sort_of(order_by: Input | None) -> IssueSort:
    return _SORTS[order_by["field"]] if order_by else "created"


def any_label(names: list[str] | None) -> tuple[Condition, ...]:
    """As on GitHub, one of the labels is enough here, while REST and search want them all."""
    return (Condition("label", tuple(names)),) if names else ()


def _conditions(filters: Input) -> Iterator[Condition]:
    yield from any_label(filters.get("labels"))
    for name, facet in _FACETS.items():
        if (value := filters.get(name)) == "*" and facet in ("assignee", "milestone_number"):
            yield Condition("has", (facet.removesuffix("_number"),))
        elif value:
            yield Condition(facet, (value,))
