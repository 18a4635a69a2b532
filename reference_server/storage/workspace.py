"""Presence, typing and read marks. They are stored so that every process sees the same."""

from reference_server.domain.accounts import Account
from reference_server.domain.times import Timestamp, clock, now
from reference_server.domain.workspace import TYPING_SECONDS, Heartbeat, ReadMark, Signal
from reference_server.storage.sql import Queries, account

_VISIBLE = """SELECT issue_id, user_id, at FROM heartbeats
    WHERE (user_id = :viewer OR user_id NOT IN (SELECT user_id FROM hidden_users))"""
_SIGNAL_KEPT_SECONDS = 30  # Long enough for the slowest stream to have read it.


class Presence(Queries):
    def beat(self, issue_id: int, user: Account) -> None:
        # Replacing gives a new id, which orders heartbeats that fall within one second.
        sql = "REPLACE INTO heartbeats (issue_id, user_id, at) VALUES (?, ?, ?)"
        self.execute(sql, (issue_id, user.id, now()))

    def at(self, issue_id: int, viewer: Account, since: Timestamp) -> list[Heartbeat]:
        return self.each(
            Heartbeat,
            f"{_VISIBLE} AND issue_id = :issue AND at > :since ORDER BY user_id",
            {"viewer": viewer.id, "issue": issue_id, "since": since},
        )

    def latest(self, user: Account, viewer: Account) -> Heartbeat | None:
        return self.one(
            Heartbeat,
            f"{_VISIBLE} AND user_id = :user ORDER BY id DESC LIMIT 1",
            {"viewer": viewer.id, "user": user.id},
        )

    def is_hidden(self, user: Account) -> bool:
        return bool(self.value("SELECT 1 FROM hidden_users WHERE user_id = ?", (user.id,)))

    def set_hidden(self, user: Account, hidden: bool) -> None:
        self.delete_where("hidden_users", user_id=user.id)
        if hidden:
            self.insert("hidden_users", user_id=user.id)


class Signals(Queries):
    def add(self, issue_id: int, user: Account, typing: bool) -> None:
        at = clock.seconds()
        self.execute("DELETE FROM typing_signals WHERE at < ?", (at - _SIGNAL_KEPT_SECONDS,))
        self.insert("typing_signals", issue_id=issue_id, user_id=user.id, typing=typing, at=at)

    def after(self, issue_id: int, cursor: int) -> tuple[list[Signal], int]:
        """The signals past a cursor, oldest first, and the next cursor. The first cursor is 0."""
        rows = self.rows(
            f"""SELECT s.id, iif(s.typing, s.at + ?, NULL) AS until, {account("user", "s.user_id")}
            FROM typing_signals s WHERE s.issue_id = ? AND s.id > ? ORDER BY s.id""",
            (TYPING_SECONDS, issue_id, cursor),
        )
        signals = [Signal(row["user"], row["until"]) for row in rows]
        return signals, rows[-1]["id"] if rows else cursor


class ReadMarks(Queries):
    def of(self, issue_id: int, user: Account | None = None) -> list[ReadMark]:
        """Everyone's, by login, unless a user is given."""
        return self.each(
            ReadMark,
            f"""SELECT m.issue_id, m.comment_id, m.updated_at, {account("user", "a.id")}
            FROM read_marks m JOIN accounts a ON a.id = m.user_id
            WHERE m.issue_id = ? AND a.id = coalesce(?, a.id) ORDER BY a.login""",
            (issue_id, user and user.id),
        )

    def save(self, mark: ReadMark) -> None:
        values = (mark.issue_id, mark.user.id, mark.comment_id, mark.updated_at)
        self.execute("REPLACE INTO read_marks VALUES (?, ?, ?, ?)", values)

    def newest_comment(self, issue_id: int) -> int:
        return self.value("SELECT max(id) FROM comments WHERE issue_id = ?", (issue_id,)) or 0

    def unread(self, mark: ReadMark) -> int:
        sql = "SELECT count(*) FROM comments WHERE issue_id = ? AND id > ?"
        return int(self.value(sql, (mark.issue_id, mark.comment_id)))
