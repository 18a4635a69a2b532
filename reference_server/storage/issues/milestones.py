"""Milestones."""

from collections.abc import Iterable

from reference_server.domain.accounts import Account
from reference_server.domain.issues.issues import Milestone, MilestoneSort, State
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Repo
from reference_server.storage.sql import Queries, account, direction

_COUNT = "(SELECT count(*) FROM issues WHERE milestone_id = m.id AND state = '{0}') AS {0}_issues"
_MILESTONE = f"""m.id, m.repo_id, m.number, m.title, m.description, m.state, m.due_on,
    m.created_at, m.updated_at, m.closed_at, {_COUNT.format("open")}, {_COUNT.format("closed")},
    {account("creator", "m.creator_id")}"""
_ORDERS = {
    "due_on": "m.due_on {0} NULLS LAST, m.number {0}",
    "completeness": "1.0 * closed_issues / max(open_issues + closed_issues, 1) {0}, m.number {0}",
}


class Milestones(Queries):
    table = "milestones"

    def get(self, repo: Repo, key: int | str) -> Milestone | None:
        """By number or by title."""
        column = "number" if isinstance(key, int) else "title"
        sql = f"SELECT {_MILESTONE} FROM milestones m WHERE m.repo_id = ? AND m.{column} = ?"
        return self.one(Milestone, sql, (repo.id, key))

    def by_ids(self, ids: Iterable[int | None]) -> dict[int, Milestone]:
        sql = f"SELECT {_MILESTONE} FROM json_each(?) j CROSS JOIN milestones m ON m.id = j.value"
        return self.keyed(Milestone, sql, ids)

    def of(
        self, repo: Repo, state: State | None, sort: MilestoneSort, descending: bool, window: Window
    ) -> Paged[Milestone]:
        source = "milestones m WHERE m.repo_id = :repo AND m.state = coalesce(:state, m.state)"
        order = _ORDERS[sort].format(direction(descending))
        return self.page(
            Milestone, _MILESTONE, source, order, {"repo": repo.id, "state": state}, window
        )

    def add(self, repo: Repo, creator: Account, **fields: object) -> int:
        """Return the new milestone's number."""
        [number] = self.column(
            "UPDATE repos SET last_milestone = last_milestone + 1 WHERE id = ?"
            " RETURNING last_milestone",
            (repo.id,),
        )
        self.insert("milestones", repo_id=repo.id, number=number, creator_id=creator.id, **fields)
        return int(number)

    def issue_ids(self, milestone: Milestone) -> list[int]:
        sql = "SELECT id FROM issues WHERE milestone_id = ? ORDER BY 1"
        return self.column(sql, (milestone.id,))
