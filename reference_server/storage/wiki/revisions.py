"""One wiki's history, and the commit that its index has reached."""

from reference_server.domain.paging import Paged, Window
from reference_server.domain.wiki.pages import Revision
from reference_server.storage.sql import Connected, Queries, account

_REVISION = f"""commit_sha AS "commit", blob_sha AS blob, size, at,
    {account("author", "author_id")}, {account("committer", "committer_id")}"""
_LINEAGE = "wiki_revisions WHERE repo_id = :repo AND lineage = :slug"


class WikiRevisions(Queries):
    def __init__(self, within: Connected, repo_id: int) -> None:
        super().__init__(within)
        self.repo_id = repo_id

    def head(self) -> str | None:
        return self.look_up("head", "wikis", repo_id=self.repo_id)

    def set_head(self, head: str | None) -> None:
        self.execute("REPLACE INTO wikis VALUES (?, ?)", (self.repo_id, head))

    def of(self, slug: str, window: Window) -> Paged[Revision]:
        """Newest first, including those made under the page's earlier slugs."""
        params = {"repo": self.repo_id, "slug": slug}
        return self.page(Revision, _REVISION, _LINEAGE, "id DESC", params, window)

    def latest(self, slug: str) -> Revision | None:
        sql = f"SELECT {_REVISION} FROM {_LINEAGE} ORDER BY id DESC LIMIT 1"
        return self.one(Revision, sql, {"repo": self.repo_id, "slug": slug})

    def get(self, slug: str, commit: str) -> Revision | None:
        """What a commit did to the page that had this slug then or, failing that, has it now."""
        return self.one(
            Revision,
            f"""SELECT {_REVISION} FROM wiki_revisions
            WHERE repo_id = :repo AND commit_sha = :commit AND :slug IN (slug, lineage)
            ORDER BY slug != :slug LIMIT 1""",
            {"repo": self.repo_id, "commit": commit, "slug": slug},
        )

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
        self.delete_where("wiki_revisions", repo_id=self.repo_id)
