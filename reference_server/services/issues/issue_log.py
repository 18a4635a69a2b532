"""Writing an issue together with its revision, timeline and references, in one transaction."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from reference_server.domain.issues.issues import Issue
from reference_server.domain.repos.repos import Repo
from reference_server.domain.times import now
from reference_server.services.context import Context
from reference_server.services.issues import references
from reference_server.storage.transaction import Transaction

_BATCH = 200


def record_new(tx: Transaction, ctx: Context, blank: Issue, draft: Issue) -> Issue:
    """Store a new issue. Whatever sets it apart from `blank` opens its timeline."""
    issue = tx.issues.add(draft)
    _add_events(tx, ctx, blank, issue)
    tx.revisions.log_issue(issue, "opened", ctx.user)
    references.note_issue(tx, ctx, issue, is_new=True)
    return _recounted(tx, issue)


def record_change(tx: Transaction, ctx: Context, before: Issue, after: Issue) -> Issue:
    """Store a changed issue. If nothing differs, nothing is written."""
    if after == before:
        return before
    after = replace(after, updated_at=now())
    tx.issues.save(before, after)
    _add_events(tx, ctx, before, after)
    tx.revisions.log_issue(after, "edited", ctx.user)
    if (before.title, before.body) != (after.title, after.body):
        references.note_issue(tx, ctx, after, is_new=False)
    return _recounted(tx, after)


def record_side_effect(tx: Transaction, ctx: Context, repo: Repo, ids: list[int]) -> None:
    """Log issues whose label or milestone has just been renamed or deleted under them."""
    for start in range(0, len(ids), _BATCH):
        for issue in tx.issues.in_repo(repo, ids[start : start + _BATCH]):
            tx.revisions.log_issue(issue, "edited", ctx.user)


def _recounted(tx: Transaction, issue: Issue) -> Issue:
    """The write may have changed the counts of the issue's milestone."""
    if issue.milestone is None:
        return issue
    return replace(issue, milestone=tx.milestones.get(issue.repo, issue.milestone.number))


def _add_events(tx: Transaction, ctx: Context, before: Issue, after: Issue) -> None:
    for kind, details in _differences(before, after):
        tx.events.add(after, kind, ctx.user, details)
    for kind, old, new in (("unassigned", after, before), ("assigned", before, after)):
        for user in new.assignees:
            if user not in old.assignees:
                tx.events.add(after, kind, ctx.user, assignee=user)


def _differences(before: Issue, after: Issue) -> Iterator[tuple[str, dict[str, Any]]]:
    if before.title != after.title:
        yield "renamed", {"rename": {"from": before.title, "to": after.title}}
    for kind, old, new in (("unlabeled", after, before), ("labeled", before, after)):
        for label in new.labels:
            if label not in old.labels:
                yield kind, {"label": {"name": label.name, "color": label.color}}
    if before.milestone != after.milestone:
        for kind, issue in (("demilestoned", before), ("milestoned", after)):
            if issue.milestone:
                yield kind, {"milestone": {"title": issue.milestone.title}}
    if before.state != after.state:
        kind = "closed" if after.state == "closed" else "reopened"
        yield kind, {"state_reason": after.state_reason}
    if before.locked != after.locked:
        yield "locked" if after.locked else "unlocked", {"lock_reason": after.lock_reason}
