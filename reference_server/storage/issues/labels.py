"""Labels. Names are unique in a repository, whatever their case."""

from collections.abc import Iterable

from msgspec.structs import replace

from reference_server.domain.issues.issues import Label
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Repo
from reference_server.domain.times import now
from reference_server.storage.sql import Queries, as_json

_LABEL = """l.id, l.repo_id, l.name, l.color, l.description, l.created_at,
    l.open_issues, l.closed_issues"""


class Labels(Queries):
    table = "labels"

    def get(self, repo: Repo, name: str) -> Label | None:
        sql = f"SELECT {_LABEL} FROM labels l WHERE l.repo_id = ? AND l.folded_name = ?"
        return self.one(Label, sql, (repo.id, name.casefold()))

    def named(self, repo: Repo, names: Iterable[str]) -> dict[str, Label]:
        """Those that exist, by case-folded name."""
        rows = self.rows(
            f"SELECT {_LABEL} FROM json_each(?) j"
            " CROSS JOIN labels l ON l.repo_id = ? AND l.folded_name = j.value",
            (as_json(name.casefold() for name in names), repo.id),
        )
        return {row["name"].casefold(): Label(**row) for row in rows}

    def by_ids(self, ids: Iterable[int]) -> dict[int, Label]:
        sql = f"SELECT {_LABEL} FROM json_each(?) j CROSS JOIN labels l ON l.id = j.value"
        return self.keyed(Label, sql, ids)

    def of(self, repo: Repo, window: Window) -> Paged[Label]:
        source = "labels l WHERE l.repo_id = :repo"
        return self.page(Label, _LABEL, source, "l.folded_name", {"repo": repo.id}, window)

    def add(self, repo: Repo, name: str, color: str, description: str | None) -> Label:
        it = Label(0, repo.id, name, color, description, now(), 0, 0)
        key = self.insert("labels", repo_id=repo.id, created_at=it.created_at, **_editable(it))
        return replace(it, id=key)

    def save(self, label: Label) -> None:
        self.change(label, **_editable(label))

    def issue_ids(self, label: Label) -> list[int]:
        sql = "SELECT issue_id FROM issue_labels WHERE label_id = ? ORDER BY 1"
        return self.column(sql, (label.id,))


def _editable(it: Label) -> dict[str, object]:
    names = {"name": it.name, "folded_name": it.name.casefold()}
    return {**names, "color": it.color, "description": it.description}
