"""Changing issues and comments, and all that pull requests have in common with issues."""

from collections.abc import Callable
from typing import Any

from reference_server.domain.errors import Invalid
from reference_server.domain.inputs import parse
from reference_server.domain.issues.issues import Issue
from reference_server.domain.node_ids import Node
from reference_server.domain.repos import Level, Repo
from reference_server.protocols.caller import context
from reference_server.protocols.graphql.connections import edge
from reference_server.protocols.graphql.fields import Input, Payload, mutation, present, renamed
from reference_server.protocols.graphql.nodes import require, require_all
from reference_server.protocols.graphql.queries.issues import LOCK_REASONS, issue_of
from reference_server.services.issues import comments, erasure, issues
from reference_server.services.nodes.loaders import InRepo
from reference_server.storage import listings


def writable(node_id: str, *kinds: Node) -> Issue:
    """So that a caller who may not write hears that first, whatever else is wrong."""
    issue = issue_of(require(node_id, *(kinds or (Node.ISSUE, Node.PULL_REQUEST))))
    context().repo(issue.repo.id, Level.WRITE)
    return issue


def links(repo: Repo, sent: Input) -> Input:
    """The labels, assignees and milestone that were sent by id, as the services name them."""
    if sent.get("project_ids"):  # gh sends the field even when it is empty.
        raise Invalid("Issue", "projectIds", "must be empty: this server has no projects")
    fields: Input = {}
    if sent.get("label_ids") is not None:
        fields["labels"] = _label_names(repo, sent["label_ids"])
    if sent.get("assignee_ids") is not None:
        fields["assignees"] = _logins(sent["assignee_ids"])
    if "milestone_id" in sent:
        wanted = filter(None, [sent["milestone_id"]])
        milestones = _of_repo(repo, list(wanted), Node.MILESTONE, "milestoneId")
        fields["milestone"] = milestones[0].number if milestones else None
    return fields


def texts(sent: Input) -> Input:
    state = {"state": sent["state"].lower()} if sent.get("state") else {}
    return present(renamed(sent, title="title")) | renamed(sent, body="body") | state


def _edit(issue: Issue, **fields: object) -> object:
    return _changed(issue, issues.edit, parse(fields, issues.IssueChanges, "Issue"))


def _changed(issue: Issue, service: Callable[..., Issue], change: object) -> object:
    after = service(context(), issue.repo.id, issue.number, change)
    return require(after.node_id) if after.is_pull else after


def _of_repo(repo: Repo, ids: list[str], kind: Node, field: str) -> list[Any]:
    nodes = require_all(ids, kind)
    if any(node.repo.id != repo.id for node in nodes):
        raise Invalid("Issue", field, "must belong to the same repository")
    return [node.item for node in nodes]


def _label_names(repo: Repo, ids: list[str]) -> list[str]:
    return [label.name for label in _of_repo(repo, ids, Node.LABEL, "labelIds")]


def _logins(ids: list[str]) -> list[str]:
    return [user.login for user in require_all(ids, Node.USER)]


@mutation
def create_issue(sent: Input) -> Payload:
    ctx = context()
    repo = ctx.repo(require(sent["repository_id"], Node.REPOSITORY).id, Level.WRITE)
    draft = parse(texts(sent) | links(repo, sent), issues.NewIssue, "Issue")
    return {"issue": issues.create(ctx, repo.id, draft)}


@mutation
def update_issue(sent: Input) -> Payload:
    issue = writable(sent["id"], Node.ISSUE)
    return {"issue": _edit(issue, **texts(sent), **links(issue.repo, sent))}


@mutation
def close_issue(sent: Input) -> Payload:
    issue, reason = writable(sent["issue_id"], Node.ISSUE), sent.get("state_reason")
    return {"issue": _edit(issue, state="closed", state_reason=reason and reason.lower())}


@mutation
def reopen_issue(sent: Input) -> Payload:
    return {"issue": _edit(writable(sent["issue_id"], Node.ISSUE), state="open")}


@mutation
def delete_issue(sent: Input) -> Payload:
    issue = require(sent["issue_id"], Node.ISSUE)
    erasure.delete_issue(context(), issue.repo.id, issue.number)
    return {"repository": issue.repo}


@mutation
def add_comment(sent: Input) -> Payload:
    issue, draft = writable(sent["subject_id"]), parse(sent, comments.NewComment, "IssueComment")
    repo, comment = comments.create(context(), issue.repo.id, issue.number, draft)
    return {
        "comment_edge": edge(listings.comments(), (comment.id,), InRepo(repo, comment)),
        "subject": require(issue.node_id),
    }


@mutation
def update_issue_comment(sent: Input) -> Payload:
    node, text = (
        require(sent["id"], Node.COMMENT),
        parse(sent, comments.CommentText, "IssueComment"),
    )
    return {"issue_comment": InRepo(*comments.edit(context(), node.repo.id, node.item.id, text))}


@mutation
def delete_issue_comment(sent: Input) -> Payload:
    node = require(sent["id"], Node.COMMENT)
    comments.delete(context(), node.repo.id, node.item.id)
    return {}


@mutation
def add_labels_to_labelable(sent: Input) -> Payload:
    issue = writable(sent["labelable_id"])
    names = _label_names(issue.repo, sent["label_ids"])
    return {"labelable": _changed(issue, issues.add_labels, names)}


@mutation
def remove_labels_from_labelable(sent: Input) -> Payload:
    issue = writable(sent["labelable_id"])
    names = _label_names(issue.repo, sent["label_ids"])
    return {"labelable": _changed(issue, issues.remove_labels, names)}


@mutation
def clear_labels_from_labelable(sent: Input) -> Payload:
    return {"labelable": _edit(writable(sent["labelable_id"]), labels=[])}


@mutation
def add_assignees_to_assignable(sent: Input) -> Payload:
    issue = writable(sent["assignable_id"])
    return {"assignable": _changed(issue, issues.add_assignees, _logins(sent["assignee_ids"]))}


@mutation
def remove_assignees_from_assignable(sent: Input) -> Payload:
    issue = writable(sent["assignable_id"])
    return {"assignable": _changed(issue, issues.remove_assignees, _logins(sent["assignee_ids"]))}


@mutation
def replace_actors_for_assignable(sent: Input) -> Payload:
    issue = writable(sent["assignable_id"])
    logins = _logins(sent.get("actor_ids") or []) + (sent.get("actor_logins") or [])
    return {"assignable": _edit(issue, assignees=logins)}


@mutation
def lock_lockable(sent: Input) -> Payload:
    reason = LOCK_REASONS.get(sent.get("lock_reason", ""))
    return {"locked_record": _changed(writable(sent["lockable_id"]), issues.lock, reason)}


@mutation
def unlock_lockable(sent: Input) -> Payload:
    return {"unlocked_record": _edit(writable(sent["lockable_id"]), locked=False)}
