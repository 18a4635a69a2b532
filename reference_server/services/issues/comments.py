"""Comments and replies."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from reference_server.domain.errors import Invalid, found
from reference_server.domain.inputs import Text, not_blank
from reference_server.domain.issues.analysis import analyze
from reference_server.domain.issues.filters import CommentFilter
from reference_server.domain.issues.issues import Comment
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Level, Repo, RepoRef
from reference_server.domain.times import now
from reference_server.services.context import Context
from reference_server.services.issues import references
from reference_server.storage.transaction import Transaction


class CommentText(Struct):
    body: Text


class NewComment(CommentText):
    in_reply_to: int | None = None


def get(ctx: Context, ref: RepoRef, key: int) -> tuple[Repo, Comment]:
    with ctx.reading(ref) as (tx, repo):
        return repo, found(tx.comments.get(repo, key))


def find(
    ctx: Context, ref: RepoRef, number: int | None, wanted: CommentFilter, window: Window
) -> tuple[Repo, Paged[Comment]]:
    """The comments on one issue or, with no number, in the whole repository."""
    with ctx.reading(ref) as (tx, repo):
        issue_id = None if number is None else found(tx.issues.id_of(repo, number))
        return repo, tx.comments.of(repo, issue_id, wanted, window)


def create(ctx: Context, ref: RepoRef, number: int, draft: NewComment) -> tuple[Repo, Comment]:
    analysis = analyze("", draft.body, ctx.host)
    with ctx.writing(ref) as (tx, repo):
        issue_id = found(tx.issues.id_of(repo, number))
        body = not_blank(draft.body, "IssueComment", "body")
        if draft.in_reply_to is not None:
            parent = tx.comments.get(repo, draft.in_reply_to)
            if parent is None or parent.issue_id != issue_id:
                raise Invalid("IssueComment", "in_reply_to", "is not a comment on this issue")
        comment = tx.comments.add(repo, issue_id, ctx.user, body, draft.in_reply_to)
        tx.issues.touch(issue_id, comment.created_at, comments_added=1)
        tx.events.add_comment(comment)
        tx.revisions.log_comment(comment, "commented", ctx.user)
        references.note_comment(tx, ctx, repo, comment, analysis, is_new=True)
        return repo, comment


def edit(ctx: Context, ref: RepoRef, key: int, text: CommentText) -> tuple[Repo, Comment]:
    analysis = analyze("", text.body, ctx.host)
    with ctx.writing(ref) as (tx, repo):
        comment = found(tx.comments.get(repo, key))
        if not_blank(text.body, "IssueComment", "body") != comment.body:
            comment = replace(comment, body=text.body, updated_at=now())
            tx.comments.save(comment)
            tx.issues.touch(comment.issue_id, comment.updated_at)
            tx.revisions.log_comment(comment, "comment_edited", ctx.user)
            references.note_comment(tx, ctx, repo, comment, analysis, is_new=False)
        return repo, comment


def delete(ctx: Context, ref: RepoRef, key: int) -> None:
    def steps(tx: Transaction, repo: Repo) -> Iterator[None]:
        comment = found(tx.comments.get(repo, key))
        yield from tx.removals.comment(key)
        tx.issues.touch(comment.issue_id, now(), comments_added=-1)
        tx.revisions.log_comment(comment, "comment_deleted", ctx.user)

    ctx.remove(ref, Level.WRITE, steps)


def pin(ctx: Context, ref: RepoRef, key: int) -> tuple[Repo, Comment]:
    with ctx.writing(ref) as (tx, repo):
        tx.comments.pin(found(tx.comments.get(repo, key)), ctx.user)
        return repo, tx.comments.by_ids([key])[key]


def unpin(ctx: Context, ref: RepoRef, key: int) -> None:
    with ctx.writing(ref) as (tx, repo):
        tx.comments.unpin(found(tx.comments.get(repo, key)))
