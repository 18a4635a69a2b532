"""How far each user has read an issue's comments."""

from msgspec import Struct

from reference_server.domain.errors import Invalid, found
from reference_server.domain.repos import Level, RepoRef
from reference_server.domain.times import now
from reference_server.domain.workspace import ReadMark
from reference_server.services.context import Context


class Progress(Struct):
    last_read_comment_id: int | None = None  # None means every comment so far, and 0 none.


def mark(ctx: Context, ref: RepoRef, number: int, progress: Progress) -> ReadMark:
    with ctx.writing(ref, Level.READ) as (tx, repo):
        issue, key = found(tx.issues.get(repo, number)), progress.last_read_comment_id
        if key is None:
            key = tx.read_marks.newest_comment(issue.id)
        elif key and not ((it := tx.comments.get(issue.repo, key)) and it.issue_id == issue.id):
            raise Invalid("ReadState", "last_read_comment_id", "is not a comment on this issue")
        moved = ReadMark(issue.id, key, now(), ctx.user)
        tx.read_marks.save(moved)
        return moved


def own(ctx: Context, ref: RepoRef, number: int) -> tuple[ReadMark, int]:
    """The caller's mark, and how many comments follow it."""
    user = ctx.user
    with ctx.reading(ref) as (tx, repo):
        issue = found(tx.issues.get(repo, number))
        [it] = tx.read_marks.of(issue.id, user) or [ReadMark(issue.id, 0, issue.created_at, user)]
        return it, tx.read_marks.unread(it)


def of_everyone(ctx: Context, ref: RepoRef, number: int) -> list[ReadMark]:
    with ctx.reading(ref) as (tx, repo):
        return tx.read_marks.of(found(tx.issues.id_of(repo, number)))
