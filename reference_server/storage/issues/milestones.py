"""Milestones."""

from collections.abc import Iterable

from reference_server.domain.accounts.accounts import Account
from reference_server.domain.issues.issues import Milestone, MilestoneSort, State
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos.repos import Repo
from reference_server.storage.sql import Queries, account, as_json, direction

_COUNT = "(SELECT count(*) FROM issues WHERE milestone_id = m.id AND state = '{0}') AS {0}_issues"
_MILESTONE = f"""m.id, m.repo_id, m.number, m.title, m.description, m.state, m.due_on,
    m.created_at, m.updated_at, m.closed_at, {_COUNT.format("open")}, {_COUNT.format("closed")},
    {account("creator")}"""
_TABLES = "milestones m JOIN accounts a ON a.id = m.creator_id"
_ORDERS = {
    "due_on": "m.due_on {0} NULLS LAST, m.number {0}",
    "completeness": "1.0 * closed_issues / max(open_issues + closed_issues, 1) {0}, m.number {0}",
}


class Milestones(Queries):
    def get(self, repo: Repo, key: int | str) -> Milestone | None:
        """By number or by title."""
        column = "number" if isinstance(key, int) else "title"
        sql = f"SELECT {_MILESTONE} FROM {_TABLES} WHERE m.repo_id = ? AND m.{column} = ?"
        row = self.row(sql, (repo.id, key))
        return Milestone(**row) if row else None

    def by_ids(self, ids: Iterable[int | None]) -> dict[int, Milestone]:
        if not (wanted := set(ids) - {None}):
            return {}
        sql = f"SELECT {_MILESTONE} FROM {_TABLES} WHERE m.id IN (SELECT value FROM json_each(?))"
        return {row["id"]: Milestone(**row) for row in self.rows(sql, (as_json(wanted),))}

    def of(
        self, repo: Repo, state: State | None, sort: MilestoneSort, descending: bool, window: Window
    ) -> Paged[Milestone]:
        source = f"{_TABLES} WHERE m.repo_id = :repo AND m.state = coalesce(:state, m.state)"
        order = _ORDERS[sort].format(direction(descending))
        rows = self.page(_MILESTONE, source, order, {"repo": repo.id, "state": state}, window)
        return rows.map(lambda row: Milestone(**row))

    def add(self, repo: Repo, creator: Account, **fields: object) -> int:
        """Return the new milestone's number."""
        [number] = self.column(
            "UPDATE repos SET last_milestone = last_milestone + 1 WHERE id = ?"
            " RETURNING last_milestone",
            (repo.id,),
        )
        self.insert("milestones", repo_id=repo.id, number=number, creator_id=creator.id, **fields)
        return int(number)

    def change(self, milestone: Milestone, **fields: object) -> None:
        self.update("milestones", milestone.id, **fields)

    def issue_ids(self, milestone: Milestone) -> list[int]:
        sql = "SELECT id FROM issues WHERE milestone_id = ? ORDER BY 1"
        return self.column(sql, (milestone.id,))

    def delete(self, milestone: Milestone) -> None:
        self.execute("DELETE FROM milestones WHERE id = ?", (milestone.id,))
