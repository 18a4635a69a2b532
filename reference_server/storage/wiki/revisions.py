"""One wiki's history, and the commit that its index has reached."""

from reference_server.domain.paging import Paged, Window
from reference_server.domain.wiki.pages import Revision
from reference_server.storage.accounts.accounts import Accounts
from reference_server.storage.sql import Connected, Queries, Row

_REVISION = 'commit_sha AS "commit", blob_sha AS blob, size, at, author_id, committer_id'
_LINEAGE = "wiki_revisions WHERE repo_id = :repo AND lineage = :slug"


class WikiRevisions(Queries):
    def __init__(self, within: Connected, repo_id: int) -> None:
        super().__init__(within)
        self.repo_id = repo_id

    def head(self) -> str | None:
        head: str | None = self.value("SELECT head FROM wikis WHERE repo_id = ?", (self.repo_id,))
        return head

    def set_head(self, head: str | None) -> None:
        self.execute("REPLACE INTO wikis VALUES (?, ?)", (self.repo_id, head))

    def of(self, slug: str, window: Window) -> Paged[Revision]:
        """Newest first, including those made under the page's earlier slugs."""
        rows = self.page(
            _REVISION, _LINEAGE, "id DESC", {"repo": self.repo_id, "slug": slug}, window
        )
        return Paged(self._build(rows.items), rows.total)

    def latest(self, slug: str) -> Revision | None:
        sql = f"SELECT {_REVISION} FROM {_LINEAGE} ORDER BY id DESC LIMIT 1"
        return next(iter(self._build(self.rows(sql, {"repo": self.repo_id, "slug": slug}))), None)

    def get(self, slug: str, commit: str) -> Revision | None:
        """What a commit did to the page that had this slug then or, failing that, has it now."""
        rows = self.rows(
            f"""SELECT {_REVISION} FROM wiki_revisions
            WHERE repo_id = :repo AND commit_sha = :commit AND :slug IN (slug, lineage)
            ORDER BY slug != :slug LIMIT 1""",
            {"repo": self.repo_id, "commit": commit, "slug": slug},
        )
        return self._build(rows)[0] if rows else None

    def add(self, slug: str, revision: Revision) -> None:
        self.insert(
            "wiki_revisions",
            repo_id=self.repo_id,
            lineage=slug,
            slug=slug,
            commit_sha=revision.commit,
            blob_sha=revision.blob,
            size=revision.size,
            at=revision.at,
            author_id=revision.author and revision.author.id,
            committer_id=revision.committer and revision.committer.id,
        )

    def move(self, source: str, destination: str) -> None:
        sql = "UPDATE wiki_revisions SET lineage = ? WHERE repo_id = ? AND lineage = ?"
        self.execute(sql, (destination, self.repo_id, source))

    def clear(self) -> None:
        self.execute("DELETE FROM wiki_revisions WHERE repo_id = ?", (self.repo_id,))

    def _build(self, rows: list[Row]) -> list[Revision]:
        people = Accounts(self).by_ids(
            row[column] for row in rows for column in ("author_id", "committer_id")
        )
        return [
            Revision(
                author=people.get(row.pop("author_id")),
                committer=people.get(row.pop("committer_id")),
                **row,
            )
            for row in rows
        ]
