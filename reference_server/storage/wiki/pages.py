"""One wiki's current pages, with their labels, links and search terms."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from reference_server.domain.issues.issues import Label
from reference_server.domain.paging import Paged, Window
from reference_server.domain.wiki.analysis import PageAnalysis
from reference_server.domain.wiki.pages import Backlink, Page, PageFilter, Revision
from reference_server.domain.wiki.slugs import directories_of
from reference_server.storage.issues.labels import Labels
from reference_server.storage.search.text_index import TextIndex
from reference_server.storage.sql import Connected, Queries, Row, account, as_json, those

_COLUMNS = f"""p.id, p.slug, p.blob_sha AS sha, p.updated_at, {account("author", "p.author_id")},
    (SELECT json_group_array(label_id) FROM wiki_labels WHERE page_id = p.id) AS "labels [json]" """
_SUMMARY = f"{_COLUMNS}, NULL AS body"
_WHOLE = f"{_COLUMNS}, p.body"
_BELOW = "p.slug > :path || '/' AND p.slug < :path || '0'"  # '0' is the character after '/'.
_LABELS_AMONG = """(SELECT count(*) FROM wiki_labels w CROSS JOIN labels l ON l.id = w.label_id
    WHERE w.page_id = p.id AND l.folded_name IN (SELECT value FROM json_each({})))"""


class WikiPages(Queries):
    def __init__(self, within: Connected, repo_id: int) -> None:
        super().__init__(within)
        self.repo_id = repo_id

    def get(self, slug: str) -> Page | None:
        return next(iter(self.named([slug])), None)

    def named(self, slugs: Iterable[str]) -> list[Page]:
        """Those that exist, in the order asked for."""
        return self._whole("p.slug", slugs)

    def by_ids(self, ids: Iterable[int]) -> list[Page]:
        return self._whole("p.id", ids)

    def summaries(self, wanted: PageFilter, window: Window) -> Paged[Page]:
        source, params = self._filtered(wanted)
        rows = self.page(Row, _SUMMARY, source, "p.slug", params, window)
        return Paged(self._build(rows.items), rows.total)

    def shas(self, wanted: PageFilter) -> dict[str, str]:
        source, params = self._filtered(wanted)
        return self.pairs(f"SELECT p.slug, p.blob_sha FROM {source}", params)

    def lengths(self, wanted: PageFilter) -> dict[int, int]:
        """The length of each page's text, by id, oldest page first."""
        source, params = self._filtered(wanted)
        sql = f"SELECT p.id, p.text_length FROM {source} ORDER BY p.updated_at, p.slug DESC"
        return self.pairs(sql, params)

    def colliding(self, slug: str, leaving: Collection[str] = ()) -> str | None:
        """A page that is one of this slug's directories, or that has this slug as a directory."""
        cursor = self.execute(
            f"""SELECT p.slug FROM json_each(:above) j
            CROSS JOIN wiki_pages p ON p.repo_id = :repo AND p.slug = j.value
            UNION ALL SELECT p.slug FROM wiki_pages p WHERE p.repo_id = :repo AND {_BELOW}""",
            {"repo": self.repo_id, "above": as_json(directories_of(slug)), "path": slug},
        )
        return next((other for (other,) in cursor if other not in leaving), None)

    def backlinks(self, slugs: Iterable[str]) -> list[Backlink]:
        return self.each(
            Backlink,
            """SELECT p.slug, k.snippet FROM json_each(?) j
            CROSS JOIN wiki_links k ON k.repo_id = ? AND k.target = j.value
            CROSS JOIN wiki_pages p ON p.id = k.page_id ORDER BY p.slug""",
            (as_json(slugs), self.repo_id),
        )

    def by_label(self) -> dict[Label, list[int]]:
        """The ids of the pages that have each label."""
        pages = defaultdict(list)
        sql = """SELECT w.label_id, w.page_id FROM labels l
            CROSS JOIN wiki_labels w ON w.label_id = l.id WHERE l.repo_id = ?"""
        for row in self.rows(sql, (self.repo_id,)):
            pages[row["label_id"]].append(row["page_id"])
        return {label: pages[key] for key, label in Labels(self).by_ids(pages).items()}

    def put(self, slug: str, revision: Revision, body: str, analysis: PageAnalysis) -> None:
        """Make this revision the page's current one."""
        author_id = revision.author and revision.author.id
        [key] = self.column(
            """INSERT INTO wiki_pages
                (repo_id, slug, blob_sha, updated_at, author_id, text_length, body)
            VALUES (?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET (blob_sha, updated_at, author_id, text_length, body) = (
                excluded.blob_sha, excluded.updated_at, excluded.author_id,
                excluded.text_length, excluded.body
            ) RETURNING id""",
            (self.repo_id, slug, revision.blob, revision.at, author_id, len(slug + body), body),
        )
        TextIndex(self, "wiki_text").put(
            self.repo_id, key, analysis.text.title_terms, analysis.text.body_terms
        )
        self.delete_where("wiki_links", page_id=key)
        self.db.executemany(
            "INSERT INTO wiki_links (page_id, repo_id, target, snippet) VALUES (?, ?, ?, ?)",
            ((key, self.repo_id, *link) for link in analysis.links.items()),
        )

    def move(self, source: str, destination: str) -> None:
        """Give a page a new slug, if that is free. It keeps its labels and citations."""
        sql = "UPDATE OR IGNORE wiki_pages SET slug = ? WHERE repo_id = ? AND slug = ?"
        self.execute(sql, (destination, self.repo_id, source))

    def forget(self, slug: str) -> None:
        self.delete_where("wiki_pages", repo_id=self.repo_id, slug=slug)

    def set_labels(self, page: Page, labels: Iterable[Label]) -> None:
        self.delete_where("wiki_labels", page_id=page.id)
        self.execute(
            "INSERT INTO wiki_labels SELECT ?, value FROM json_each(?)",
            (page.id, as_json(label.id for label in labels)),
        )

    def _filtered(self, wanted: PageFilter) -> tuple[str, dict[str, Any]]:
        labels = {name.casefold() for name in wanted.labels}
        conditions = {
            "p.repo_id = :repo": True,
            _BELOW: wanted.path,
            "NOT instr(substr(p.slug, length(:path) + 2), '/')": not wanted.recursive,
            f"{_LABELS_AMONG.format(':labels')} = json_array_length(:labels)": labels,
            f"{_LABELS_AMONG.format(':without')} = 0": wanted.without_labels,
        }
        return f"wiki_pages p WHERE {those(conditions)}", {
            "repo": self.repo_id,
            "path": wanted.path,
            "labels": as_json(labels),
            "without": as_json(name.casefold() for name in wanted.without_labels),
        }

    def _whole(self, column: str, keys: Iterable[object]) -> list[Page]:
        sql = f"""SELECT {_WHOLE} FROM json_each(?) j
            CROSS JOIN wiki_pages p ON p.repo_id = ? AND {column} = j.value ORDER BY j.key"""
        return self._build(self.rows(sql, (as_json(keys), self.repo_id)))

    def _build(self, rows: list[Row]) -> list[Page]:
        known = Labels(self).by_ids(key for row in rows for key in row["labels"])
        for row in rows:
            labels = (known[key] for key in row["labels"])
            row["labels"] = tuple(sorted(labels, key=lambda label: label.name.casefold()))
        return [Page(**row) for row in rows]
