"""Timelines. Comments and cross-references are rows here too, so one id orders everything."""

from collections.abc import Collection, Mapping
from typing import Any

import msgspec

from reference_server.domain.accounts import Account
from reference_server.domain.issues.events import Event, Source
from reference_server.domain.issues.issues import Comment, Issue
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Repo
from reference_server.domain.times import Timestamp, now
from reference_server.domain.wiki.pages import CITATION
from reference_server.storage.issues.comments import Comments
from reference_server.storage.issues.issues import Issues
from reference_server.storage.repos.grants import READABLE, viewer_id
from reference_server.storage.repos.repos import Repos
from reference_server.storage.sql import Queries, Row, account, as_json
from reference_server.storage.wiki.pages import WikiPages

_EVENT = f"""e.id, e.issue_id, e.kind, e.created_at, e.comment_id,
    {account("actor", "e.actor_id")}, {account("assignee", "e.assignee_id")},
    e.source_issue_id, e.source_repo_id, e.source_kind, e.source_key,
    e.details AS "details [json]"
"""
_CHANGES = "events e WHERE e.kind NOT IN ('commented', 'cross-referenced')"
_TIMELINE = f"""events e WHERE e.issue_id = :issue AND (e.source_repo_id IS NULL
    OR EXISTS (SELECT 1 FROM repos r WHERE r.id = e.source_repo_id AND {READABLE}
        AND (r.has_wiki OR e.source_kind != '{CITATION}')))"""


class Events(Queries):
    def add(
        self,
        issue: Issue,
        kind: str,
        actor: Account,
        details: Mapping[str, Any] | None = None,
        assignee: Account | None = None,
    ) -> None:
        """Record a change. `details` are the keys that GitHub adds for this kind of event."""
        self._add(
            (issue.repo.id, issue.id, kind, actor.id, issue.updated_at),
            assignee_id=assignee and assignee.id,
            details=msgspec.json.encode(details or {}).decode(),
        )

    def add_comment(self, comment: Comment) -> None:
        self._add(
            (comment.repo_id, comment.issue_id, "commented", comment.author.id, comment.created_at),
            comment_id=comment.id,
        )

    def set_references(
        self,
        source: Source,
        targets: Collection[int],
        actor: Account,
        issue_id: int | None = None,
        comment_id: int | None = None,
    ) -> None:
        """Make these issues the ones that the source refers to. Existing entries keep their place.

        If the source is an issue or a comment, its ids make the entries go when it does.
        """
        params = {
            **msgspec.structs.asdict(source),
            "targets": as_json(targets),
            "actor": actor.id,
            "at": now(),
            "issue": issue_id,
            "comment": comment_id,
        }
        self.execute(
            """DELETE FROM events
            WHERE source_repo_id = :repo_id AND source_kind = :kind AND source_key = :key
            AND issue_id NOT IN (SELECT value FROM json_each(:targets))""",
            params,
        )
        self.execute(
            """INSERT OR IGNORE INTO events (repo_id, issue_id, kind, actor_id, created_at,
                comment_id, source_repo_id, source_kind, source_key, source_issue_id)
            SELECT i.repo_id, i.id, 'cross-referenced', :actor, :at,
                :comment, :repo_id, :kind, :key, :issue
            FROM json_each(:targets) j CROSS JOIN issues i ON i.id = j.value""",
            params,
        )

    def timeline(self, issue_id: int, viewer: Account | None, window: Window) -> Paged[Event]:
        """Everything, oldest first, except references from places that the viewer cannot read."""
        params = {"issue": issue_id, "viewer": viewer_id(viewer)}
        return self._build(self.page(Row, _EVENT, _TIMELINE, "e.id", params, window), viewer)

    def comment_positions(self, issue_id: int, viewer: Account | None, most: int) -> dict[int, int]:
        """Where in the first `most` entries of the timeline each comment is, by its id."""
        sql = f"SELECT e.kind, e.comment_id FROM {_TIMELINE} ORDER BY e.id LIMIT :most"
        rows = self.rows(sql, {"issue": issue_id, "viewer": viewer_id(viewer), "most": most})
        return {row["comment_id"]: at for at, row in enumerate(rows) if row["kind"] == "commented"}

    def of_issue(self, issue_id: int, window: Window) -> Paged[Event]:
        source = f"{_CHANGES} AND e.issue_id = :issue"
        return self._build(self.page(Row, _EVENT, source, "e.id", {"issue": issue_id}, window))

    def of_repo(self, repo: Repo, window: Window, key: int | None = None) -> Paged[Event]:
        """Newest first, or only the event with this id."""
        source = f"{_CHANGES} AND e.repo_id = :repo" + ("" if key is None else " AND e.id = :id")
        params = {"repo": repo.id, "id": key}
        return self._build(self.page(Row, _EVENT, source, "e.id DESC", params, window))

    def _add(self, common: tuple[int, int, str, int, Timestamp], **particular: object) -> None:
        columns = ("repo_id", "issue_id", "kind", "actor_id", "created_at")
        self.insert("events", **dict(zip(columns, common, strict=True)), **particular)

    def _build(self, page: Paged[Row], viewer: Account | None = None) -> Paged[Event]:
        rows = page.items
        comments = Comments(self).by_ids({row["comment_id"] for row in rows})
        source_ids = {row["source_issue_id"] for row in rows} - {None}
        issues = {issue.id: issue for issue in Issues(self).by_ids(list(source_ids), viewer)}
        repos = Repos(self).by_ids((row["source_repo_id"] for row in rows), viewer)

        def event(row: Row) -> Event:
            source = Source(
                row.pop("source_repo_id"), row.pop("source_kind"), row.pop("source_key")
            )
            is_page = source.kind == CITATION
            return Event(
                comment=comments.get(row.pop("comment_id")),
                source_issue=issues.get(row.pop("source_issue_id")),
                source_page=WikiPages(self, source.repo_id).get(source.key) if is_page else None,
                source_repo=repos.get(source.repo_id),
                source=source if source.repo_id else None,
                **row,
            )

        return page.map(event)
