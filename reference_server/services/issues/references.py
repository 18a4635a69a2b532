"""Keeping the search index, cross-references and @-mentions in step with a text."""

from collections import defaultdict
from collections.abc import Iterable

from reference_server.domain.issues.analysis import Analysis
from reference_server.domain.issues.events import Source
from reference_server.domain.issues.issues import Comment, Issue
from reference_server.domain.issues.mentions import IssueRef
from reference_server.domain.repos import Repo, RepoName
from reference_server.services.access import readable
from reference_server.services.context import Context
from reference_server.storage.transaction import Transaction


def targets(tx: Transaction, ctx: Context, repo: Repo, refs: Iterable[IssueRef]) -> list[int]:
    """The ids of the existing issues that a text in `repo` names and the caller can read."""
    numbers: dict[RepoName | None, list[int]] = defaultdict(list)
    for name, number in refs:
        numbers[name].append(number)
    ids = []
    for name, wanted in numbers.items():
        if home := readable(tx, ctx.actor, name) if name else repo:
            ids += tx.issues.ids_of(home, wanted)
    return ids


def note_issue(
    tx: Transaction, ctx: Context, issue: Issue, text: Analysis, *, is_new: bool
) -> None:
    source = Source(issue.repo.id, "issue", str(issue.id))
    tx.issue_text.put(issue.repo.id, issue.id, text.title_terms, text.body_terms)
    _note(tx, ctx, issue.repo, source, text, (issue.id, None), is_new)


def note_comment(
    tx: Transaction, ctx: Context, repo: Repo, comment: Comment, text: Analysis, *, is_new: bool
) -> None:
    source = Source(repo.id, "comment", str(comment.id))
    tx.comment_text.put(repo.id, comment.id, text.title_terms, text.body_terms)
    _note(tx, ctx, repo, source, text, (comment.issue_id, comment.id), is_new)


def _note(
    tx: Transaction,
    ctx: Context,
    repo: Repo,
    source: Source,
    text: Analysis,
    place: tuple[int, int | None],
    is_new: bool,
) -> None:
    issue_id, comment_id = place
    others = set(targets(tx, ctx, repo, text.issues)) - {issue_id}
    if others or not is_new:
        tx.events.set_references(source, others, ctx.user, issue_id, comment_id)
    if text.logins or not is_new:
        tx.issues.set_mentions(issue_id, comment_id, text.logins)
