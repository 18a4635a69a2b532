"""Creating, listing and editing issues."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from reference_server.domain.accounts import Account
from reference_server.domain.errors import Invalid, found
from reference_server.domain.inputs import Line, Name, Names, Text, given, not_blank
from reference_server.domain.issues.analysis import Analysis, analyze
from reference_server.domain.issues.filters import IssueFilter
from reference_server.domain.issues.issues import Issue, LockReason, Milestone, State, StateReason
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Level, Repo, RepoRef
from reference_server.domain.times import now
from reference_server.services.context import Context
from reference_server.services.issues import issue_log, labels
from reference_server.storage.issues.lists import Scope
from reference_server.storage.transaction import Transaction


class NamedLabel(Struct):
    name: Name


LabelNames = Annotated[list[Name | NamedLabel], Meta(max_length=labels.MAX_PER_ISSUE)]


class IssueChanges(Struct, kw_only=True):
    title: Line | UnsetType = UNSET
    body: Text | UnsetType | None = UNSET
    state: State | UnsetType = UNSET
    state_reason: StateReason | None = None
    labels: LabelNames | UnsetType | None = UNSET
    assignees: Names | UnsetType | None = UNSET
    assignee: Name | UnsetType | None = UNSET
    milestone: int | Name | UnsetType | None = UNSET
    locked: bool | UnsetType = UNSET


class NewIssue(IssueChanges, kw_only=True):
    title: Line


def get(ctx: Context, ref: RepoRef, number: int, needs: Level = Level.READ) -> Issue:
    with ctx.reading(ref, needs) as (tx, repo):
        return found(tx.issues.get(repo, number))


def in_repo(ctx: Context, ref: RepoRef, wanted: IssueFilter, window: Window) -> Paged[Issue]:
    with ctx.reading(ref) as (tx, repo):
        return tx.issue_lists.matching(Scope(ctx.actor, repo), wanted, window)


def across_repos(ctx: Context, wanted: IssueFilter, window: Window) -> Paged[Issue]:
    """Issues from every repository in which the caller has a grant."""
    with ctx.store.reading() as tx:
        return tx.issue_lists.matching(Scope(ctx.user, granted_only=True), wanted, window)


def create(ctx: Context, ref: RepoRef, draft: NewIssue) -> Issue:
    text = analyze(draft.title, given(draft.body, None), ctx.host)
    with ctx.writing(ref) as (tx, repo):
        return add(tx, ctx, repo, draft, text)


def add(
    tx: Transaction,
    ctx: Context,
    repo: Repo,
    draft: NewIssue,
    text: Analysis,
    *,
    is_pull: bool = False,
) -> Issue:
    """Open an issue, or the issue half of a pull request, in a repository already authorized."""
    at = now()
    blank = Issue(
        id=0,
        number=0,
        repo=repo,
        is_pull=is_pull,
        title=draft.title,
        body=None,
        author=ctx.user,
        author_association="NONE",
        created_at=at,
        updated_at=at,
    )
    return issue_log.record_new(tx, ctx, blank, apply(tx, ctx, blank, draft), text)


def edit(ctx: Context, ref: RepoRef, number: int, changes: IssueChanges) -> Issue:
    with editing(ctx, ref, number, changes) as (tx, issue, text):
        return issue_log.record_change(tx, ctx, issue, apply(tx, ctx, issue, changes), text)


@contextmanager
def editing(
    ctx: Context, ref: RepoRef, number: int, changes: IssueChanges
) -> Iterator[tuple[Transaction, Issue, Analysis | None]]:
    """Take the write lock, having analyzed the text that these changes make, if that is new."""
    has_text = changes.title is not UNSET or changes.body is not UNSET
    while True:
        seen = text = None
        if has_text:
            seen = get(ctx, ref, number, Level.WRITE)
            title, body = given(changes.title, seen.title), given(changes.body, seen.body)
            if (title, body) != (seen.title, seen.body):
                text = analyze(title, body, ctx.host, is_stored=body == seen.body)
        with ctx.writing(ref) as (tx, repo):
            issue = found(tx.issues.get(repo, number))
            # If another writer has changed the text meanwhile, start again.
            if seen is None or (issue.title, issue.body) == (seen.title, seen.body):
                yield tx, issue, text
                return


def add_labels(ctx: Context, ref: RepoRef, number: int, names: LabelNames) -> Issue:
    return _relabel(ctx, ref, number, lambda held: held + plain_names(names))


def set_labels(ctx: Context, ref: RepoRef, number: int, names: LabelNames) -> Issue:
    return _relabel(ctx, ref, number, lambda _: plain_names(names))


def remove_label(ctx: Context, ref: RepoRef, number: int, name: str) -> Issue:
    return _relabel(ctx, ref, number, partial(labels.without, name))


def remove_labels(ctx: Context, ref: RepoRef, number: int, names: list[str]) -> Issue:
    """Unlike `remove_label`, it passes over a label that the issue lacks."""
    return _relabel(ctx, ref, number, lambda held: [it for it in held if it not in names])


def _relabel(ctx: Context, ref: RepoRef, number: int, change: labels.Change) -> Issue:
    def relabeled(tx: Transaction, issue: Issue) -> Issue:
        names = change([label.name for label in issue.labels])
        return replace(issue, labels=labels.resolve(tx, issue.repo, names))

    return _change(ctx, ref, number, relabeled)


def add_assignees(ctx: Context, ref: RepoRef, number: int, logins: list[str]) -> Issue:
    def change(tx: Transaction, issue: Issue) -> Issue:
        wanted = [user.login for user in issue.assignees] + logins
        return replace(issue, assignees=_assignees(tx, issue, wanted))

    return _change(ctx, ref, number, change)


def remove_assignees(ctx: Context, ref: RepoRef, number: int, logins: list[str]) -> Issue:
    def change(_: Transaction, issue: Issue) -> Issue:
        leaving = {login.lower() for login in logins}
        kept = tuple(user for user in issue.assignees if user.login.lower() not in leaving)
        return replace(issue, assignees=kept)

    return _change(ctx, ref, number, change)


def lock(ctx: Context, ref: RepoRef, number: int, reason: LockReason | None) -> Issue:
    return _change(ctx, ref, number, lambda _, it: replace(it, locked=True, lock_reason=reason))


def apply(tx: Transaction, ctx: Context, issue: Issue, changes: IssueChanges) -> Issue:
    """The issue as it would be after the changes. Only labels that are new get stored."""
    locked = given(changes.locked, issue.locked)
    issue = replace(
        issue,
        title=not_blank(given(changes.title, issue.title), "Issue", "title"),
        body=given(changes.body, issue.body),
        locked=locked,
        lock_reason=issue.lock_reason if locked else None,
    )
    if changes.labels is not UNSET and changes.labels is not None:
        issue = replace(issue, labels=labels.resolve(tx, issue.repo, plain_names(changes.labels)))
    if changes.assignees is not UNSET and changes.assignees is not None:
        issue = replace(issue, assignees=_assignees(tx, issue, changes.assignees))
    elif changes.assignee is not UNSET:
        issue = replace(issue, assignees=_assignees(tx, issue, filter(None, [changes.assignee])))
    if changes.milestone is not UNSET:
        issue = replace(issue, milestone=_milestone(tx, issue.repo, changes.milestone))
    return _in_state(issue, given(changes.state, issue.state), changes.state_reason, ctx.user)


def _change(
    ctx: Context, ref: RepoRef, number: int, change: Callable[[Transaction, Issue], Issue]
) -> Issue:
    with ctx.writing(ref) as (tx, repo):
        issue = found(tx.issues.get(repo, number))
        return issue_log.record_change(tx, ctx, issue, change(tx, issue))


def _in_state(issue: Issue, state: State, reason: StateReason | None, actor: Account) -> Issue:
    if state == "open":
        if issue.state == "open":
            return issue
        if issue.merged_at:
            raise Invalid("Issue", "state", "cannot be open: the pull request is merged")
        return replace(issue, state=state, state_reason="reopened", closed_at=None, closed_by=None)
    if reason == "reopened":
        raise Invalid("Issue", "state_reason", "cannot be 'reopened' on a closed issue")
    if issue.state == "closed":
        return replace(issue, state_reason=reason or issue.state_reason)
    reason = reason or "completed"
    return replace(issue, state=state, state_reason=reason, closed_at=now(), closed_by=actor)


def plain_names(names: LabelNames) -> list[str]:
    return [name if isinstance(name, str) else name.name for name in names]


def _assignees(tx: Transaction, issue: Issue, logins: Iterable[str]) -> tuple[Account, ...]:
    """Whoever is assigned may stay; anyone new needs a grant on the repository."""
    users = {}
    for login in logins:
        user = tx.accounts.user(login)
        if not user or not (user in issue.assignees or tx.grants.level(issue.repo, user)):
            raise Invalid("Issue", "assignees", f"names {login!r}, who has no access here")
        users[user.id] = user
    return tuple(users[key] for key in sorted(users))


def _milestone(tx: Transaction, repo: Repo, key: int | str | None) -> Milestone | None:
    if key is None or key == "":
        return None
    if isinstance(key, str) and key.isdecimal() and len(key) < 10:
        key = int(key)
    if milestone := tx.milestones.get(repo, key):
        return milestone
    raise Invalid("Issue", "milestone", "does not exist")
