"""Deleting an issue."""

from reference_server.domain.issues import Issue
from reference_server.storage.sql import Queries


class Erasure(Queries):
    def delete(self, issue: Issue) -> None:
        """Keys and triggers take its comments, events, revisions and search entries with it."""
        self.execute("DELETE FROM issues WHERE id = ?", (issue.id,))
