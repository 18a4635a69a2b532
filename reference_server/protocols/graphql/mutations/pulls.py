"""Opening, changing, reviewing and merging pull requests."""

from reference_server.domain.inputs import parse
from reference_server.domain.node_ids import Node
from reference_server.domain.pulls import Pull
from reference_server.protocols.caller import context
from reference_server.protocols.graphql.fields import Input, Payload, mutation, present, renamed
from reference_server.protocols.graphql.mutations.issues import links, texts, writable
from reference_server.protocols.graphql.nodes import require
from reference_server.services.issues import issues
from reference_server.services.nodes.git_nodes import ProposedChange
from reference_server.services.nodes.loaders import OnPull
from reference_server.services.pulls import pull_merging, pulls, reviews


def _payload(pull: Pull) -> Payload:
    return {"pull_request": ProposedChange(context(), pull)}


def _edit(sent: Input, **fields: object) -> Payload:
    issue = writable(sent["pull_request_id"], Node.PULL_REQUEST)
    changes = parse(fields, pulls.PullChanges, "PullRequest")
    linked = parse(links(issue.repo, sent), issues.IssueChanges, "PullRequest")
    return _payload(pulls.edit(context(), issue.repo.id, issue.number, changes, linked))


@mutation
def create_pull_request(sent: Input) -> Payload:
    repo = require(sent["repository_id"], Node.REPOSITORY)
    fields = present(sent | renamed(sent, head="head_ref_name", base="base_ref_name"))
    return _payload(pulls.create(context(), repo.id, parse(fields, pulls.NewPull, "PullRequest")))


@mutation
def update_pull_request(sent: Input) -> Payload:
    return _edit(sent, **texts(sent), **present(renamed(sent, base="base_ref_name")))


@mutation
def close_pull_request(sent: Input) -> Payload:
    return _edit(sent, state="closed")


@mutation
def reopen_pull_request(sent: Input) -> Payload:
    return _edit(sent, state="open")


@mutation
def mark_pull_request_ready_for_review(sent: Input) -> Payload:
    return _edit(sent, draft=False)


@mutation
def convert_pull_request_to_draft(sent: Input) -> Payload:
    return _edit(sent, draft=True)


@mutation
def add_pull_request_review(sent: Input) -> Payload:
    issue = writable(sent["pull_request_id"], Node.PULL_REQUEST)
    fields = sent | renamed(sent, commit_id="commit_oid")
    draft = parse(fields, reviews.NewReview, "PullRequestReview")
    pull, review = reviews.create(context(), issue.repo.id, issue.number, draft)
    return {"pull_request_review": OnPull(pull.issue, review)}


@mutation
def merge_pull_request(sent: Input) -> Payload:
    issue = writable(sent["pull_request_id"], Node.PULL_REQUEST)
    fields = renamed(
        sent, sha="expected_head_oid", commit_title="commit_headline", commit_message="commit_body"
    )
    fields["merge_method"] = (sent["merge_method"] or "merge").lower()
    request = parse(fields, pull_merging.MergeRequest, "PullRequest")
    return _payload(pull_merging.merge(context(), issue.repo.id, issue.number, request))
