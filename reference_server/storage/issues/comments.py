"""Comments on issues."""

import time
from collections.abc import Iterable

from reference_server.domain.accounts import Account
from reference_server.domain.issues.filters import CommentFilter
from reference_server.domain.issues.issues import Comment
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Repo
from reference_server.domain.times import now
from reference_server.storage.repos.grants import association
from reference_server.storage.sql import Queries, Row, account, direction

_BY_IDS = f"""SELECT c.id, c.repo_id, c.issue_id, i.number AS issue_number, c.in_reply_to,
        c.created_at, c.updated_at, c.body, {association("c.author_id")} AS author_association,
        {account("author", "c.author_id")}, p.at AS pinned_at, {account("pinned_by", "p.user_id")}
    FROM json_each(?) j CROSS JOIN comments c ON c.id = j.value JOIN issues i ON i.id = c.issue_id
    JOIN repos r ON r.id = c.repo_id LEFT JOIN pins p ON p.comment_id = c.id"""


class Comments(Queries):
    def get(self, repo: Repo, key: int) -> Comment | None:
        comment = self.by_ids([key]).get(key)
        return comment if comment and comment.repo_id == repo.id else None

    def by_ids(self, ids: Iterable[int | None]) -> dict[int, Comment]:
        return self.keyed(Comment, _BY_IDS, ids)

    def of(
        self, repo: Repo, issue_id: int | None, wanted: CommentFilter, window: Window
    ) -> Paged[Comment]:
        """The comments on one issue or, with none, in the whole repository."""
        source = "comments WHERE " + ("issue_id = :issue" if issue_id else "repo_id = :repo")
        if wanted.since:
            source += " AND updated_at >= :since"
        order = "updated_ns {0}, id {0}" if wanted.sort == "updated" else "id {0}"
        if wanted.threaded:
            order = "coalesce(thread_id, id) {0}, id"
        params = {"repo": repo.id, "issue": issue_id, "since": wanted.since}
        rows = self.page(
            Row, "id", source, order.format(direction(wanted.descending)), params, window
        )
        return Paged(list(self.by_ids(row["id"] for row in rows.items).values()), rows.total)

    def add(
        self, repo: Repo, issue_id: int, author: Account, body: str, in_reply_to: int | None
    ) -> Comment:
        thread, at = "SELECT coalesce(thread_id, id) FROM comments WHERE id = ?", now()
        key = self.insert(
            "comments",
            repo_id=repo.id,
            issue_id=issue_id,
            author_id=author.id,
            in_reply_to=in_reply_to,
            thread_id=in_reply_to and self.value(thread, (in_reply_to,)),
            created_at=at,
            updated_at=at,
            updated_ns=time.time_ns(),
            body=body,
        )
        return self.by_ids([key])[key]

    def save(self, comment: Comment) -> None:
        times = {"updated_at": comment.updated_at, "updated_ns": time.time_ns()}
        self.update("comments", comment.id, body=comment.body, **times)

    def pin(self, comment: Comment, user: Account) -> None:
        sql = "INSERT OR IGNORE INTO pins (comment_id, user_id, at) VALUES (?, ?, ?)"
        self.execute(sql, (comment.id, user.id, now()))

    def unpin(self, comment: Comment) -> None:
        self.delete_where("pins", comment_id=comment.id)
