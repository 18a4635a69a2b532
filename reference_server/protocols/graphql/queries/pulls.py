"""Pull requests and reviews."""

from reference_server.domain.git.objects import printable
from reference_server.domain.issues.filters import IssueFilter
from reference_server.domain.repos import Repo
from reference_server.protocols.caller import context, site
from reference_server.protocols.graphql.connections import Connection, Paging, at_hand, listed
from reference_server.protocols.graphql.fields import Fields, Input, is_descending, lowered
from reference_server.protocols.graphql.queries.git import branch
from reference_server.protocols.graphql.queries.issues import any_label, numbered, path_of, sort_of
from reference_server.protocols.graphql.queries.repos import REPO
from reference_server.services.nodes import git_nodes, loaders
from reference_server.services.nodes.git_nodes import ProposedChange
from reference_server.services.pulls import pull_tracking
from reference_server.storage import listings

_MERGEABLE = {True: "MERGEABLE", False: "CONFLICTING", None: "UNKNOWN"}
_MERGE_STATES = {True: "CLEAN", False: "DIRTY", None: "UNKNOWN"}

PULL = Fields("PullRequest", subject="issue")
PULL.define(
    is_draft=lambda it: it.pull.proposal.draft,
    base_ref_name=lambda it: it.pull.proposal.base_ref,
    base_ref_oid=lambda it: it.pull.proposal.base_sha,
    base_ref=lambda it: branch(it.issue.repo, it.pull.proposal.base_ref),
    head_ref_name=lambda it: it.pull.proposal.head_ref,
    head_ref_oid=lambda it: it.pull.proposal.head_sha,
    head_ref=lambda it: branch(it.issue.repo, it.pull.proposal.head_ref),
    head_repository=lambda it: it.issue.repo,
    head_repository_owner=lambda it: it.issue.repo.owner,
    additions=lambda it: sum(file.additions for file in it.files),
    deletions=lambda it: sum(file.deletions for file in it.files),
    changed_files=lambda it: len(it.files),
    files=lambda it, **paging: at_hand(it.files, paging),
    commits=lambda it, **paging: at_hand(it.commits, paging),
    mergeable=lambda it: _MERGEABLE[it.details.mergeable],
    merge_state_status=lambda it: (
        "DRAFT" if it.pull.proposal.draft else _MERGE_STATES[it.details.mergeable]
    ),
    merged=lambda it: it.issue.merged_at is not None,
    merged_by=lambda it: it.issue.merged_at and it.pull.merged_by,
    merge_commit=lambda it: git_nodes.commit(
        context(), it.issue.repo, it.issue.merged_at and it.pull.proposal.merge_commit_sha
    ),
)
Fields("PullRequestCommit").define(commit=lambda it: it)
Fields("PullRequestChangedFile").define(
    path=lambda it: printable(it.change.path),
    change_type=lambda it: "DELETED" if it.status == "removed" else it.status.upper(),
)
Fields("PullRequestReview", subject="review").define(
    id=lambda it: it.review.node_id,
    full_database_id=lambda it: str(it.review.id),
    url=lambda it: f"{site().web}{path_of(it.issue)}#pullrequestreview-{it.review.id}",
    commit=lambda it: git_nodes.commit(context(), it.issue.repo, it.review.commit_sha),
)


@REPO.batch
def pull_request(repos: list[Repo], number: int) -> list[object]:
    pull_tracking.catch_up_all(context(), repos)
    return numbered(repos, number, "a PullRequest", "PullRequest")


@REPO.batch
def pull_requests(
    repos: list[Repo],
    states: list[str] | None = None,
    labels: list[str] | None = None,
    head_ref_name: str | None = None,
    base_ref_name: str | None = None,
    order_by: Input | None = None,
    **paging: Paging,
) -> list[Connection]:
    pull_tracking.catch_up_all(context(), repos)
    wanted = IssueFilter(
        conditions=any_label(labels), sort=sort_of(order_by), descending=is_descending(order_by)
    )
    listing = listings.pulls(
        wanted, lowered(states) if states else None, head_ref_name, base_ref_name
    )
    return listed(repos, listing, loaders.issues, paging)


@PULL.batch
def reviews(
    pulls: list[ProposedChange], states: list[str] | None = None, **paging: Paging
) -> list[Connection]:
    listing = listings.reviews(context().actor, states=states or None)
    return listed(pulls, listing, loaders.reviews, paging)


@PULL.batch
def latest_reviews(pulls: list[ProposedChange], **paging: Paging) -> list[Connection]:
    return listed(pulls, listings.reviews(context().actor, latest=True), loaders.reviews, paging)
