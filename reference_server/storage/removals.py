"""Removing things a row at a time. One cascade over all that hangs from them could take minutes.

Each method yields between rows. It may be abandoned there, and called again in a new transaction.
"""

from collections.abc import Iterator

from reference_server.storage.sql import Queries

# Newest first, so that no reply outlives its parent, and what is left of the log can be replayed.
_OF_ISSUE = {
    "comments": "issue_id = ? ORDER BY id DESC",
    "revisions": "issue_id = ? AND action != 'opened' ORDER BY id DESC",
    "events": "issue_id = ?",
    "reviews": "pull_id = ?",
}
_OF_REPO = dict.fromkeys(("wiki_revisions", "wiki_pages", "milestones", "labels"), "repo_id = ?")


class Removals(Queries):
    def repo(self, key: int) -> Iterator[None]:
        for issue in self._each("SELECT id FROM issues WHERE repo_id = ?", key):
            yield from self.issue(issue)
            yield
        yield from self._rows(_OF_REPO, key)
        self.delete_where("repos", id=key)

    def issue(self, key: int) -> Iterator[None]:
        self.execute("INSERT OR IGNORE INTO erasures VALUES (?)", (key,))
        yield from self._rows(_OF_ISSUE, key)
        self.delete_where("issues", id=key)

    def unfinished_issues(self) -> list[int]:
        return self.column("SELECT issue_id FROM erasures")

    def comment(self, key: int) -> Iterator[None]:
        for reply in self._each("SELECT id FROM comments WHERE in_reply_to = ?", key):
            self.update("comments", reply, in_reply_to=None)
            yield
        self.delete_where("comments", id=key)

    def label(self, key: int) -> Iterator[int]:
        """Yields the id of each issue that has just lost it."""
        for issue in self._each("SELECT issue_id FROM issue_labels WHERE label_id = ?", key):
            self.delete_where("issue_labels", issue_id=issue, label_id=key)
            yield issue
        self.delete_where("labels", id=key)

    def milestone(self, key: int) -> Iterator[int]:
        """Yields the id of each issue that has just lost it."""
        for issue in self._each("SELECT id FROM issues WHERE milestone_id = ?", key):
            self.update("issues", issue, milestone_id=None)
            yield issue
        self.delete_where("milestones", id=key)

    def _rows(self, conditions: dict[str, str], key: int) -> Iterator[None]:
        for table, condition in conditions.items():
            for row in self._each(f"SELECT id FROM {table} WHERE {condition}", key):
                self.delete_where(table, id=row)
                yield

    def _each(self, sql: str, key: int) -> Iterator[int]:
        """The query's first result, again and again until there is none."""
        return iter(lambda: self.value(f"{sql} LIMIT 1", (key,)), None)
