"""Writing an issue together with its revision, timeline and references, in one transaction."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from reference_server.domain.issues.analysis import Analysis
from reference_server.domain.issues.issues import Issue
from reference_server.domain.repos import Repo
from reference_server.domain.times import now
from reference_server.services.context import Context
from reference_server.services.issues import references
from reference_server.services.pacing import Write, take_turn
from reference_server.storage.transaction import Transaction


def record_new(tx: Transaction, ctx: Context, blank: Issue, draft: Issue, text: Analysis) -> Issue:
    """Store a new issue. Whatever sets it apart from `blank` opens its timeline."""
    issue = tx.issues.add(draft)
    _add_events(tx, ctx, blank, issue)
    tx.revisions.log_issue(issue, "opened", ctx.user)
    references.note_issue(tx, ctx, issue, text, is_new=True)
    return _recounted(tx, issue)


def record_change(
    tx: Transaction,
    ctx: Context,
    before: Issue,
    after: Issue,
    text: Analysis | None = None,
    commit_id: str | None = None,
) -> Issue:
    """Store a changed issue, with `text` if its title or body is new. No change writes nothing.

    `commit_id` is the commit that made the change by a closing keyword.
    """
    if after == before:
        return before
    after = replace(after, updated_at=now())
    tx.issues.save(before, after)
    _add_events(tx, ctx, before, after, commit_id)
    tx.revisions.log_issue(after, "edited", ctx.user)
    if text:
        references.note_issue(tx, ctx, after, text, is_new=False)
    return _recounted(tx, after)


def record_side_effect(tx: Transaction, ctx: Context, repo: Repo, ids: list[int]) -> deque[Write]:
    """Log issues whose label or milestone has just been renamed under them.

    Of very many, some are left over: give those to `write_in_turns` after the transaction.
    """
    writes = deque[Write](partial(record_state, ctx, repo, key) for key in ids)
    take_turn(tx, writes)
    return writes


def record_state(ctx: Context, repo: Repo, key: int, tx: Transaction) -> None:
    """Log an issue as it now stands, after a change that was not made through it."""
    for issue in tx.issues.in_repo(repo, [key]):
        tx.revisions.log_issue(issue, "edited", ctx.user)


def _recounted(tx: Transaction, issue: Issue) -> Issue:
    """The write may have changed the counts of the issue's milestone."""
    if issue.milestone is None:
        return issue
    return replace(issue, milestone=tx.milestones.get(issue.repo, issue.milestone.number))


def _add_events(
    tx: Transaction, ctx: Context, before: Issue, after: Issue, commit_id: str | None = None
) -> None:
    for kind, details in _differences(before, after):
        tx.events.add(
            after, kind, ctx.user, details | {"commit_id": commit_id} if commit_id else details
        )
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
