"""Pull requests and their reviews."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import asdict

from reference_server.domain.accounts import Account
from reference_server.domain.issues.issues import Issue
from reference_server.domain.paging import Paged, Window
from reference_server.domain.pulls import Proposal, Pull, PullFilter, Review
from reference_server.domain.repos import Repo
from reference_server.storage.issues.issues import Issues
from reference_server.storage.repos.grants import association, viewer_id
from reference_server.storage.sql import Queries, Row, account, as_json, direction

_PROPOSAL = """i.number, p.head_ref, p.head_sha, p.base_ref, p.base_sha,
    p.draft AS "draft [bool]", p.merge_commit_sha, p.merged_by_id"""
_PULL = f"{_PROPOSAL}, {account('merged_by', 'p.merged_by_id')}"
_PULLS = "issues i JOIN pulls p ON p.id = i.id WHERE i.is_pull AND i.repo_id = :repo"
_ORDERS = {
    "created": "i.number {0}",
    "long-running": "i.number {0}",
    "updated": "i.updated_at {0}, i.updated_ns {0}",
    "popularity": "i.comments {0}, i.number {0}",
}

_REVIEW = f"""v.id, v.state, v.commit_sha, v.submitted_at, v.body,
    {association("v.author_id")} AS author_association, {account("author", "v.author_id")}"""
REVIEW_IS_SEEN = "(v.state != 'PENDING' OR v.author_id = :viewer)"
_REVIEWS = f"""reviews v JOIN repos r ON r.id = :repo
    WHERE v.pull_id = :pull AND {REVIEW_IS_SEEN}"""


class Pulls(Queries):
    def get(self, repo: Repo, number: int) -> Pull | None:
        sql = f"SELECT i.id, {_PULL} FROM {_PULLS} AND i.number = :number"
        pulls = self._build(repo, self.rows(sql, {"repo": repo.id, "number": number}))
        return pulls[0] if pulls else None

    def matching(self, repo: Repo, wanted: PullFilter, window: Window) -> Paged[Pull]:
        source = f"""{_PULLS} AND i.state = coalesce(:state, i.state)
            AND p.head_ref = coalesce(:head, p.head_ref)
            AND p.base_ref = coalesce(:base, p.base_ref)"""
        params = {"repo": repo.id, **asdict(wanted)}
        order = _ORDERS[wanted.sort].format(direction(wanted.descending))
        rows = self.page(Row, f"i.id, {_PULL}", source, order, params, window)
        return Paged(self._build(repo, rows.items), rows.total)

    def of_issues(self, issues: Sequence[Issue]) -> list[Pull]:
        """The other half of pull requests from any repositories."""
        sql = f"""SELECT {_PULL} FROM json_each(?) j
            CROSS JOIN issues i ON i.id = j.value CROSS JOIN pulls p ON p.id = i.id"""
        return list(map(_pull, issues, self.rows(sql, (as_json(it.id for it in issues),))))

    def unsettled(self, repos: Iterable[Repo]) -> defaultdict[int, list[Proposal]]:
        """By repository: those that are open, and any that was being merged."""
        sql = f"""SELECT i.repo_id, {_PROPOSAL} FROM json_each(:repos) j CROSS JOIN issues i
            ON i.is_pull AND i.repo_id = j.value AND i.state = 'open' JOIN pulls p ON p.id = i.id
            UNION SELECT i.repo_id, {_PROPOSAL} FROM json_each(:repos) j
            CROSS JOIN pulls p ON p.merging_in = j.value CROSS JOIN issues i ON i.id = p.id"""
        found = defaultdict(list)
        for row in self.rows(sql, {"repos": as_json(repo.id for repo in repos)}):
            found[row.pop("repo_id")].append(Proposal(**row))
        return found

    def repos_being_merged(self) -> list[int]:
        return self.column("SELECT DISTINCT merging_in FROM pulls WHERE merging_in IS NOT NULL")

    def add(self, issue: Issue, proposal: Proposal) -> None:
        self.insert("pulls", id=issue.id, **_columns(proposal))

    def save(self, issue: Issue, proposal: Proposal) -> None:
        merging = proposal.merge_commit_sha and not issue.merged_at
        merging_in = issue.repo.id if merging else None
        self.update("pulls", issue.id, **_columns(proposal), merging_in=merging_in)

    def _build(self, repo: Repo, rows: list[Row]) -> list[Pull]:
        return list(map(_pull, Issues(self).in_repo(repo, [row.pop("id") for row in rows]), rows))


class Reviews(Queries):
    """A pending review is seen only by its author."""

    table = "reviews"

    def of(self, pull: Pull, viewer: Account | None, window: Window) -> Paged[Review]:
        return self.page(Review, _REVIEW, _REVIEWS, "v.id", _scope(pull, viewer), window)

    def get(self, pull: Pull, viewer: Account | None, key: int) -> Review | None:
        sql = f"SELECT {_REVIEW} FROM {_REVIEWS} AND v.id = :id"
        return self.one(Review, sql, {**_scope(pull, viewer), "id": key})

    def by_ids(self, ids: Iterable[int], viewer: Account | None) -> list[tuple[int, Review]]:
        """Each with the id of its pull request. The caller checks access to that."""
        sql = f"""SELECT v.pull_id, {_REVIEW} FROM json_each(:ids) j
            CROSS JOIN reviews v ON v.id = j.value
            JOIN issues i ON i.id = v.pull_id JOIN repos r ON r.id = i.repo_id
            WHERE {REVIEW_IS_SEEN}"""
        rows = self.rows(sql, {"ids": as_json(ids), "viewer": viewer_id(viewer)})
        return [(row.pop("pull_id"), Review(**row)) for row in rows]

    def add(self, pull: Pull, author: Account, **values: object) -> int:
        return self.insert("reviews", pull_id=pull.issue.id, author_id=author.id, **values)


def _pull(issue: Issue, row: Row) -> Pull:
    return Pull(issue, merged_by=row.pop("merged_by"), proposal=Proposal(**row))


def _columns(proposal: Proposal) -> dict[str, object]:
    return {name: value for name, value in asdict(proposal).items() if name != "number"}


def _scope(pull: Pull, viewer: Account | None) -> dict[str, object]:
    return {"repo": pull.issue.repo.id, "pull": pull.issue.id, "viewer": viewer_id(viewer)}
