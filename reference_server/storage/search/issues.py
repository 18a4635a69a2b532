"""What a search needs to know about the text of issues and their comments."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from reference_server.storage.issues.lists import Scope
from reference_server.storage.search.text_index import TextIndex
from reference_server.storage.sql import Queries, as_json

_TEXTS = {
    "title": "SELECT id, title FROM issues WHERE id",
    "body": "SELECT id, coalesce(body, '') FROM issues WHERE id",
    "comments": "SELECT issue_id, body FROM comments WHERE issue_id",
}


class IssueSearch(Queries):
    def occurrences(
        self, scope: Scope, terms: Sequence[str], fields: Collection[str]
    ) -> list[Counter[int]]:
        """For each term, its count by issue. `IssueLists.among` then applies access and filters."""
        repo_id = scope.repo.id if scope.repo else None
        in_issues = TextIndex(self, "issue_text").occurrences(repo_id, terms, fields)
        if "comments" in fields:
            in_comments = TextIndex(self, "comment_text").occurrences(repo_id, terms, ["body"])
            sql = "SELECT id, issue_id FROM comments WHERE id IN (SELECT value FROM json_each(?))"
            issue_of = self.pairs(sql, (as_json(set().union(*in_comments)),))
            for by_issue, by_comment in zip(in_issues, in_comments, strict=True):
                for key, count in by_comment.items():
                    by_issue[issue_of[key]] += count
        return in_issues

    def texts(self, ids: Iterable[int], fields: Collection[str]) -> Iterator[tuple[int, str]]:
        """Each text in these fields of these issues, with its issue's id."""
        params = (as_json(ids),)
        for field in fields:
            yield from self.execute(f"{_TEXTS[field]} IN (SELECT value FROM json_each(?))", params)
