"""What has happened to issues."""

from typing import NamedTuple

from reference_server.domain.errors import NotFound, found
from reference_server.domain.issues.events import Event
from reference_server.domain.issues.issues import Issue
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Repo, RepoRef
from reference_server.services.context import Context
from reference_server.storage.transaction import Transaction


class Occurrence(NamedTuple):
    issue: Issue
    event: Event


def everything(
    ctx: Context, ref: RepoRef, number: int, window: Window
) -> tuple[Repo, Paged[Event]]:
    """An issue's changes, comments and cross-references, oldest first."""
    with ctx.reading(ref) as (tx, repo):
        return repo, tx.events.timeline(found(tx.issues.id_of(repo, number)), ctx.actor, window)


def changes(ctx: Context, ref: RepoRef, number: int, window: Window) -> tuple[Repo, Paged[Event]]:
    with ctx.reading(ref) as (tx, repo):
        return repo, tx.events.of_issue(found(tx.issues.id_of(repo, number)), window)


def changes_in_repo(ctx: Context, ref: RepoRef, window: Window) -> Paged[Occurrence]:
    with ctx.reading(ref) as (tx, repo):
        page = tx.events.of_repo(repo, window)
        return Paged(_with_issues(tx, repo, page.items), page.total)


def change(ctx: Context, ref: RepoRef, key: int) -> Occurrence:
    with ctx.reading(ref) as (tx, repo):
        if events := tx.events.of_repo(repo, Window(0, 1), key).items:
            return _with_issues(tx, repo, events)[0]
        raise NotFound


def _with_issues(tx: Transaction, repo: Repo, events: list[Event]) -> list[Occurrence]:
    issues = tx.issues.in_repo(repo, [event.issue_id for event in events])
    return list(map(Occurrence, issues, events))
