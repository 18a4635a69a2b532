"""Keeping cross-references and @-mentions in step with the text that makes them."""

from collections import defaultdict

from reference_server.domain.issues.events import Source
from reference_server.domain.issues.issues import Comment, Issue
from reference_server.domain.issues.mentions import mentioned_issues, mentioned_logins
from reference_server.domain.repos.repos import Repo, RepoName
from reference_server.services.access import readable
from reference_server.services.context import Context
from reference_server.storage.transaction import Transaction


def targets(tx: Transaction, ctx: Context, repo: Repo, text: str) -> list[int]:
    """The ids of the existing issues that a text in `repo` mentions and the caller can read."""
    numbers: dict[RepoName | None, list[int]] = defaultdict(list)
    for name, number in mentioned_issues(text, ctx.host):
        numbers[name].append(number)
    ids = []
    for name, wanted in numbers.items():
        if home := readable(tx, ctx.actor, name) if name else repo:
            ids += tx.issues.ids_of(home, wanted)
    return ids


def note_issue(tx: Transaction, ctx: Context, issue: Issue, *, is_new: bool) -> None:
    source = Source(issue.repo.id, "issue", str(issue.id))
    text = f"{issue.title}\n\n{issue.body or ''}"
    _note(tx, ctx, issue.repo, source, text, (issue.id, None), is_new)


def note_comment(
    tx: Transaction, ctx: Context, repo: Repo, comment: Comment, *, is_new: bool
) -> None:
    source = Source(repo.id, "comment", str(comment.id))
    _note(tx, ctx, repo, source, comment.body, (comment.issue_id, comment.id), is_new)


def _note(
    tx: Transaction,
    ctx: Context,
    repo: Repo,
    source: Source,
    text: str,
    place: tuple[int, int | None],
    is_new: bool,
) -> None:
    issue_id, comment_id = place
    others = set(targets(tx, ctx, repo, text)) - {issue_id}
    if others or not is_new:
        tx.events.set_references(source, others, ctx.user, issue_id, comment_id)
    if (logins := mentioned_logins(text)) or not is_new:
        tx.issues.set_mentions(issue_id, comment_id, logins)
