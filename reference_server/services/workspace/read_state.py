"""How far each user has read an issue's comments."""

from msgspec import Struct

from reference_server.domain.accounts import Account
from reference_server.domain.errors import Invalid, found
from reference_server.domain.issues.issues import Issue
from reference_server.domain.repos import Level, RepoRef
from reference_server.domain.times import now
from reference_server.domain.workspace import ReadMark
from reference_server.services.access import authorize
from reference_server.services.context import Context
from reference_server.storage.transaction import Transaction


class Progress(Struct):
    last_read_comment_id: int | None = None  # None means every comment so far, and 0 none.


def mark(ctx: Context, ref: RepoRef, number: int, progress: Progress) -> ReadMark:
    with ctx.store.writing() as tx:
        issue, key = _issue(tx, ctx.user, ref, number), progress.last_read_comment_id
        if key is None:
            key = tx.read_marks.newest_comment(issue.id)
        elif key and not ((it := tx.comments.get(issue.repo, key)) and it.issue_id == issue.id):
            raise Invalid("ReadState", "last_read_comment_id", "is not a comment on this issue")
        moved = ReadMark(issue.id, key, now(), ctx.user)
        tx.read_marks.save(moved)
        return moved


def own(ctx: Context, ref: RepoRef, number: int) -> tuple[ReadMark, int]:
    """The caller's mark, and how many comments follow it."""
    with ctx.store.reading() as tx:
        issue = _issue(tx, ctx.user, ref, number)
        [it] = tx.read_marks.of(issue.id, ctx.user) or [
            ReadMark(issue.id, 0, issue.created_at, ctx.user)
        ]
        return it, tx.read_marks.unread(it)


def of_everyone(ctx: Context, ref: RepoRef, number: int) -> list[ReadMark]:
    with ctx.store.reading() as tx:
        return tx.read_marks.of(_issue(tx, ctx.actor, ref, number).id)


def _issue(tx: Transaction, actor: Account | None, ref: RepoRef, number: int) -> Issue:
    return found(tx.issues.get(authorize(tx, actor, ref, Level.READ), number))
