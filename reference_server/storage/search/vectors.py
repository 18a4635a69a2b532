"""Each issue's vector, and the queue from which any process may take issues that lack one."""

import time
from typing import NamedTuple

from reference_server.domain.issues.filters import IssueFilter
from reference_server.storage.issues.lists import Scope, where_clause
from reference_server.storage.sql import Queries

_FIRST_LEASE = 4  # Seconds. It doubles with each attempt.
_MOST_DOUBLINGS = 4
_BACKLOG = 1  # A time long past, but after that of a new write, which therefore goes first.


class Job(NamedTuple):
    ticket: int  # An edit or an erasure makes it void.
    attempts: int
    title: str
    body: str


class Vectors(Queries):
    def adopt(self, fingerprint: str) -> None:
        """Vectors of different models cannot be compared, so a new model starts afresh."""
        if self.value("SELECT fingerprint FROM vector_model") == fingerprint:
            return
        for table in ("vector_model", "vectors", "vector_queue"):
            self.execute(f"DELETE FROM {table}")
        self.insert("vector_model", fingerprint=fingerprint)
        sql = "INSERT INTO vector_queue (issue_id, due) SELECT id, ? FROM issues ORDER BY id DESC"
        self.execute(sql, (_BACKLOG,))

    def matching(self, scope: Scope, wanted: IssueFilter) -> dict[int, bytes]:
        where, params = where_clause(scope, wanted)
        sql = f"""SELECT i.id, v.vector FROM issues i CROSS JOIN vectors v ON v.issue_id = i.id
            WHERE {where}"""
        return self.pairs(sql, params)

    def due(self, limit: int) -> list[Job]:
        return self.each(
            Job,
            """SELECT q.ticket, q.attempts, i.title, coalesce(i.body, '') AS body
            FROM vector_queue q CROSS JOIN issues i ON i.id = q.issue_id
            WHERE q.due <= ? ORDER BY q.due, q.ticket LIMIT ?""",
            (time.time(), limit),
        )

    def lease(self, job: Job) -> None:
        """Unless it is finished, the job falls due again: after a failure as after a crash."""
        seconds = _FIRST_LEASE * 2 ** min(job.attempts, _MOST_DOUBLINGS)
        sql = "UPDATE vector_queue SET due = ?, attempts = attempts + 1 WHERE ticket = ?"
        self.execute(sql, (time.time() + seconds, job.ticket))

    def finish(self, job: Job, vector: bytes | None) -> None:
        if vector:
            sql = "INSERT INTO vectors SELECT issue_id, ? FROM vector_queue WHERE ticket = ?"
            self.execute(sql, (vector, job.ticket))
        self.delete_where("vector_queue", ticket=job.ticket)
