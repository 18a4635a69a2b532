"""Labels. Names are unique in a repository, whatever their case."""

from collections.abc import Iterable

from reference_server.domain.issues.issues import Label
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos.repos import Repo
from reference_server.domain.times import now
from reference_server.storage.sql import Queries, as_json

_LABEL = """l.id, l.repo_id, l.name, l.color, l.description, l.created_at,
    l.open_issues, l.closed_issues"""


class Labels(Queries):
    def get(self, repo: Repo, name: str) -> Label | None:
        sql = f"SELECT {_LABEL} FROM labels l WHERE l.repo_id = ? AND l.folded_name = ?"
        row = self.row(sql, (repo.id, name.casefold()))
        return Label(**row) if row else None

    def named(self, repo: Repo, names: Iterable[str]) -> dict[str, Label]:
        """Those that exist, by case-folded name."""
        rows = self.rows(
            f"SELECT {_LABEL} FROM json_each(?) j"
            " CROSS JOIN labels l ON l.repo_id = ? AND l.folded_name = j.value",
            (as_json(name.casefold() for name in names), repo.id),
        )
        return {row["name"].casefold(): Label(**row) for row in rows}

    def by_ids(self, ids: Iterable[int]) -> dict[int, Label]:
        if not (wanted := set(ids)):
            return {}
        sql = f"SELECT {_LABEL} FROM json_each(?) j CROSS JOIN labels l ON l.id = j.value"
        return {row["id"]: Label(**row) for row in self.rows(sql, (as_json(wanted),))}

    def of(self, repo: Repo, window: Window) -> Paged[Label]:
        source = "labels l WHERE l.repo_id = :repo"
        rows = self.page(_LABEL, source, "l.folded_name", {"repo": repo.id}, window)
        return rows.map(lambda row: Label(**row))

    def add(self, repo: Repo, name: str, color: str, description: str | None) -> Label:
        at = now()
        key = self.insert(
            "labels",
            repo_id=repo.id,
            folded_name=name.casefold(),
            name=name,
            color=color,
            description=description,
            created_at=at,
        )
        return Label(key, repo.id, name, color, description, at, 0, 0)

    def save(self, label: Label) -> None:
        self.update(
            "labels",
            label.id,
            folded_name=label.name.casefold(),
            name=label.name,
            color=label.color,
            description=label.description,
        )

    def issue_ids(self, label: Label) -> list[int]:
        sql = "SELECT issue_id FROM issue_labels WHERE label_id = ? ORDER BY 1"
        return self.column(sql, (label.id,))

    def delete(self, label: Label) -> None:
        self.execute("DELETE FROM labels WHERE id = ?", (label.id,))
