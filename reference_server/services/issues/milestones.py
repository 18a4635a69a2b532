"""Milestones."""

from msgspec import UNSET, Struct, UnsetType

from reference_server.domain.errors import AlreadyExists, found
from reference_server.domain.inputs import Name, Text, given, not_blank
from reference_server.domain.issues.issues import Milestone, MilestoneSort, State
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos.levels import Level
from reference_server.domain.repos.repos import Repo, RepoRef
from reference_server.domain.times import Timestamp, now, parse_time
from reference_server.services.access import authorize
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
    with ctx.store.reading() as tx:
        repo = authorize(tx, ctx.actor, ref, Level.READ)
        return repo, found(tx.milestones.get(repo, number))


def in_repo(
    ctx: Context,
    ref: RepoRef,
    state: State | None,
    sort: MilestoneSort,
    descending: bool,
    window: Window,
) -> tuple[Repo, Paged[Milestone]]:
    with ctx.store.reading() as tx:
        repo = authorize(tx, ctx.actor, ref, Level.READ)
        return repo, tx.milestones.of(repo, state, sort, descending, window)


def create(ctx: Context, ref: RepoRef, draft: NewMilestone) -> tuple[Repo, Milestone]:
    with ctx.store.writing() as tx:
        repo, at = authorize(tx, ctx.actor, ref, Level.WRITE), now()
        number = tx.milestones.add(
            repo,
            ctx.user,
            title=_free_title(tx, repo, draft.title),
            description=draft.description,
            state=draft.state,
            due_on=_due(draft.due_on),
            created_at=at,
            updated_at=at,
            closed_at=at if draft.state == "closed" else None,
        )
        return repo, found(tx.milestones.get(repo, number))


def edit(
    ctx: Context, ref: RepoRef, number: int, changes: MilestoneChanges
) -> tuple[Repo, Milestone]:
    with ctx.store.writing() as tx:
        repo, at = authorize(tx, ctx.actor, ref, Level.WRITE), now()
        before = found(tx.milestones.get(repo, number))
        title, state = given(changes.title, before.title), given(changes.state, before.state)
        tx.milestones.change(
            before,
            title=_free_title(tx, repo, title, before),
            description=given(changes.description, before.description),
            state=state,
            due_on=_due(given(changes.due_on, before.due_on)),
            updated_at=at,
            closed_at=(before.closed_at or at) if state == "closed" else None,
        )
        affected = tx.milestones.issue_ids(before) if title != before.title else []
        left_over = issue_log.record_side_effect(tx, ctx, repo, affected)
        milestone = found(tx.milestones.get(repo, number))
    write_in_turns(ctx.store, left_over)
    return repo, milestone


def delete(ctx: Context, ref: RepoRef, number: int) -> None:
    with ctx.store.writing() as tx:
        repo = authorize(tx, ctx.actor, ref, Level.WRITE)
        milestone = found(tx.milestones.get(repo, number))
        affected = tx.milestones.issue_ids(milestone)
        tx.milestones.delete(milestone)
        left_over = issue_log.record_side_effect(tx, ctx, repo, affected)
    write_in_turns(ctx.store, left_over)


def _free_title(tx: Transaction, repo: Repo, title: str, holder: Milestone | None = None) -> str:
    if tx.milestones.get(repo, not_blank(title, "Milestone", "title")) not in (None, holder):
        raise AlreadyExists("Milestone", "title")
    return title


def _due(text: str | None) -> Timestamp | None:
    return None if text is None else parse_time(text, "Milestone", "due_on")
