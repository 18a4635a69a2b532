"""The revision log: every state that an issue or a comment has been in."""

from collections.abc import Iterator

import msgspec

from reference_server.domain.accounts import Account
from reference_server.domain.issues.issues import (
    Action,
    Comment,
    CommentSnapshot,
    Issue,
    Revision,
    Snapshot,
)
from reference_server.domain.repos import Repo
from reference_server.domain.times import now
from reference_server.storage.sql import Queries, account

_SELECT = f"""SELECT v.id, i.number, i.is_pull, v.action, v.at, v.snapshot,
    {account("actor", "v.actor_id")} FROM revisions v JOIN issues i ON i.id = v.issue_id"""


class Revisions(Queries):
    def log_issue(self, issue: Issue, action: Action, actor: Account) -> None:
        self._log(issue.repo.id, issue.id, action, actor, Snapshot.of(issue))

    def log_comment(self, comment: Comment, action: Action, actor: Account) -> None:
        snapshot = CommentSnapshot(
            comment.id, comment.author.login, comment.created_at, comment.in_reply_to, comment.body
        )
        self._log(comment.repo_id, comment.issue_id, action, actor, snapshot)

    def of_repo(self, repo: Repo, after: int = 0, limit: int = -1) -> Iterator[Revision]:
        """Oldest first, from just after that id. Read it within the transaction."""
        return self._read("v.repo_id = ? AND v.id > ?", repo.id, after, limit=limit)

    def count_through(self, repo: Repo, last: int) -> int:
        sql = "SELECT count(*) FROM revisions WHERE repo_id = ? AND id <= ?"
        return int(self.value(sql, (repo.id, last)))

    def of_issue(self, issue: Issue) -> Iterator[Revision]:
        return self._read("v.issue_id = ?", issue.id)

    def _log(
        self, repo_id: int, issue_id: int, action: Action, actor: Account, state: object
    ) -> None:
        # As bytes: making a long text a string and back would prolong the write lock.
        self.execute(
            "INSERT INTO revisions (repo_id, issue_id, actor_id, action, at, snapshot)"
            " VALUES (?, ?, ?, ?, ?, CAST(? AS TEXT))",
            (repo_id, issue_id, actor.id, action, now(), msgspec.json.encode(state)),
        )

    def _read(self, where: str, *params: int, limit: int = -1) -> Iterator[Revision]:
        # From the cursor, because the snapshots may not all fit in memory.
        rows = self.execute(f"{_SELECT} WHERE {where} ORDER BY v.id LIMIT ?", (*params, limit))
        for key, number, is_pull, action, at, snapshot, actor in rows:
            issue = comment = None
            if action in ("opened", "edited"):
                issue = msgspec.json.decode(snapshot, type=Snapshot)
            else:
                comment = msgspec.json.decode(snapshot, type=CommentSnapshot)
            yield Revision(key, number, bool(is_pull), action, at, actor, issue, comment)
