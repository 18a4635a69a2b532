"""Pull requests and reviews of any repository, by id. The caller checks `repo.level`."""

from collections.abc import Iterable, Sequence

from reference_server.domain.accounts import Account
from reference_server.domain.issues import Issue
from reference_server.domain.pulls import Pull, Review
from reference_server.storage.grants import viewer_id
from reference_server.storage.pulls import _PROPOSAL, _REVIEW, _proposal, _review
from reference_server.storage.sql import Queries, as_json


class PullBatches(Queries):
    def of_issues(self, issues: Sequence[Issue]) -> list[Pull]:
        if not issues:
            return []
        sql = f"""SELECT {_PROPOSAL} FROM json_each(?) j CROSS JOIN issues i ON i.id = j.value
            CROSS JOIN pulls p ON p.id = i.id"""
        proposals = [_proposal(row) for row in self.rows(sql, (as_json(it.id for it in issues),))]
        people = self.tx.accounts.by_ids(it.merged_by_id for it in proposals)
        return [
            Pull(issue, it, people.get(it.merged_by_id or 0))
            for issue, it in zip(issues, proposals, strict=True)
        ]

    def reviews(self, ids: Iterable[int], viewer: Account | None) -> list[tuple[int, Review]]:
        """Each with the id of its pull request. A pending review is seen only by its author."""
        rows = self.rows(
            f"""SELECT v.pull_id, {_REVIEW} FROM json_each(:ids) j CROSS JOIN reviews v
            ON v.id = j.value JOIN issues i ON i.id = v.pull_id JOIN repos r ON r.id = i.repo_id
            JOIN accounts a ON a.id = v.author_id
            WHERE v.state != 'PENDING' OR v.author_id = :viewer""",
            {"ids": as_json(ids), "viewer": viewer_id(viewer)},
        )
        return [(row[0], _review(row[1:])) for row in rows]
