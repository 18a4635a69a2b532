"""The inspector's queries."""

from reference_server.domain.inspection import Link, Place
from reference_server.domain.issues.filters import IssueFilter
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Level, Repo
from reference_server.domain.wiki.pages import CITATION
from reference_server.storage.issues.lists import Scope, where_clause
from reference_server.storage.repos.grants import READABLE, grants
from reference_server.storage.sql import Queries, Row

_LINKS = f"""(
    SELECT e.source_repo_id AS repo_id, e.source_issue_id AS source_id, e.issue_id AS target_id,
        iif(e.source_kind = '{CITATION}', e.source_key, NULL) AS slug, max(e.id) AS latest
    FROM events e WHERE e.source_repo_id IS NOT NULL AND ({{touching}})
    AND EXISTS (SELECT 1 FROM repos r WHERE r.id = e.repo_id AND {READABLE})
    AND EXISTS (SELECT 1 FROM repos r WHERE r.id = e.source_repo_id AND {READABLE}
        AND (r.has_wiki OR e.source_kind != '{CITATION}'))
    GROUP BY 1, 2, 3, 4
) k JOIN issues t ON t.id = k.target_id LEFT JOIN issues s ON s.id = k.source_id"""


def _place(repo_id: str, issue: str) -> str:
    return f"""json_array(
        (SELECT a.login || '/' || r.name FROM repos r JOIN accounts a ON a.id = r.owner_id
            WHERE r.id = {repo_id}),
        coalesce({issue}.number, k.slug), coalesce({issue}.title, k.slug),
        coalesce({issue}.state, 'open'),
        (SELECT substr(l.name, 6) FROM issue_labels x CROSS JOIN labels l ON l.id = x.label_id
            WHERE x.issue_id = {issue}.id AND l.name LIKE 'kind:%'))"""


class Inspection(Queries):
    def label_counts(self, scope: Scope, wanted: IssueFilter) -> dict[str, int]:
        """How many of the wanted issues have each label, the commonest first."""
        where, params = where_clause(scope, wanted)
        sql = f"""SELECT n.name, count(*) FROM issues i
            CROSS JOIN issue_labels d ON d.issue_id = i.id CROSS JOIN labels n ON n.id = d.label_id
            WHERE {where} GROUP BY n.id ORDER BY 2 DESC, 1"""
        return self.pairs(sql, params)

    def links(self, scope: Scope, issue_id: int | None, window: Window) -> Paged[Link]:
        """Links to or from a repository or an issue, newest first, if both ends can be read."""
        touching = (
            "e.issue_id = :issue OR e.source_issue_id = :issue"
            if issue_id
            else "e.repo_id = :repo OR e.source_repo_id = :repo"
        )
        rows = self.page(
            Row,
            f"""{_place("k.repo_id", "s")} AS "source [json]",
                {_place("t.repo_id", "t")} AS "target [json]" """,
            _LINKS.format(touching=touching),
            "k.latest DESC",
            {**scope.params, "issue": issue_id},
            window,
        )
        return rows.map(lambda row: Link(Place(*row["source"]), Place(*row["target"])))

    def grants_of(self, repo: Repo, user_id: int) -> list[tuple[str, Level]]:
        sql = f"SELECT source, level FROM {grants(repo=':repo', user=':user')}"
        rows = self.rows(sql, {"repo": repo.id, "user": user_id})
        return [(row["source"], Level(row["level"])) for row in rows]
