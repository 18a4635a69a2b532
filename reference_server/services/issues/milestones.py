"""Milestones."""

from collections.abc import Iterator
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from reference_server.domain.errors import AlreadyExists, found
from reference_server.domain.inputs import Name, Text, not_blank, sent_fields
from reference_server.domain.issues.issues import Milestone, MilestoneSort, State
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Level, Repo, RepoRef
from reference_server.domain.times import now, parse_time
from reference_server.services.context import Context
from reference_server.services.issues import issue_log
from reference_server.services.pacing import write_in_turns
from reference_server.storage.transaction import Transaction


class NewMilestone(Struct):
    title: Name
    description: Text | None = None
    state: State = "open"
    due_on: Name | None = None


class MilestoneChanges(Struct):
    title: Name | UnsetType = UNSET
    description: Text | UnsetType | None = UNSET
    state: State | UnsetType = UNSET
    due_on: Name | UnsetType | None = UNSET


def get(ctx: Context, ref: RepoRef, number: int) -> tuple[Repo, Milestone]:
    with ctx.reading(ref) as (tx, repo):
        return repo, found(tx.milestones.get(repo, number))


def in_repo(
    ctx: Context,
    ref: RepoRef,
    state: State | None,
    sort: MilestoneSort,
    descending: bool,
    window: Window,
) -> tuple[Repo, Paged[Milestone]]:
    with ctx.reading(ref) as (tx, repo):
        return repo, tx.milestones.of(repo, state, sort, descending, window)


def create(ctx: Context, ref: RepoRef, draft: NewMilestone) -> tuple[Repo, Milestone]:
    with ctx.writing(ref) as (tx, repo):
        fields = _checked(tx, repo, sent_fields(draft))
        number = tx.milestones.add(repo, ctx.user, **fields, created_at=fields["updated_at"])
        return repo, found(tx.milestones.get(repo, number))


def edit(
    ctx: Context, ref: RepoRef, number: int, changes: MilestoneChanges
) -> tuple[Repo, Milestone]:
    with ctx.writing(ref) as (tx, repo):
        before = found(tx.milestones.get(repo, number))
        tx.milestones.change(before, **_checked(tx, repo, sent_fields(changes), before))
        milestone = found(tx.milestones.get(repo, number))
        affected = tx.milestones.issue_ids(before) if milestone.title != before.title else []
        left_over = issue_log.record_side_effect(tx, ctx, repo, affected)
    write_in_turns(ctx.store, left_over)
    return repo, milestone


def delete(ctx: Context, ref: RepoRef, number: int) -> None:
    def steps(tx: Transaction, repo: Repo) -> Iterator[None]:
        for key in tx.removals.milestone(found(tx.milestones.get(repo, number)).id):
            issue_log.record_state(ctx, repo, key, tx)
            yield

    ctx.remove(ref, Level.WRITE, steps)


def _checked(
    tx: Transaction, repo: Repo, fields: dict[str, Any], before: Milestone | None = None
) -> dict[str, Any]:
    """The fields that were sent as they are stored, with the times that follow from them."""
    if "title" in fields:
        title = not_blank(fields["title"], "Milestone", "title")
        if tx.milestones.get(repo, title) not in (None, before):
            raise AlreadyExists("Milestone", "title")
    if fields.get("due_on") is not None:
        fields["due_on"] = parse_time(fields["due_on"], "Milestone", "due_on")
    if "state" in fields and fields["state"] != (before and before.state):
        fields["closed_at"] = now() if fields["state"] == "closed" else None
    return fields | {"updated_at": now()}
