"""An inverted index on FTS5, partitioned by repository.

Each term is stored as `TERM_REPOID`, so a lookup reads only that repository's entries. FTS5's own
bm25 would mix in every tenant's statistics, so the index gives counts and `ranking` scores.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

import msgspec

from reference_server.storage.sql import Connected, Queries, as_json

_HIT = "iif(v.col = 'title', v.doc || ',' || v.doc, v.doc)"  # A word in a title counts twice.
_STORED_TERM = re.compile(r"([^_]+)_\d+ ")
_decode_ids = msgspec.json.Decoder(list[int]).decode


class TextIndex(Queries):
    def __init__(self, within: Connected, table: str) -> None:
        """The table has the columns `title` and `body`, and an fts5vocab named `TABLE_terms`."""
        super().__init__(within)
        self.table = table

    def put(self, repo_id: int, key: int, title: list[str], body: list[str]) -> None:
        sql = f"REPLACE INTO {self.table} (rowid, title, body) VALUES (?, ?, ?)"
        self.execute(sql, (key, stored(repo_id, title), stored(repo_id, body)))

    def occurrences(
        self, repo_id: int | None, wanted: Sequence[str], fields: Collection[str]
    ) -> list[Counter[int]]:
        """For each term, its weighted count in each document that has it.

        With no repository this covers all of them: the caller must filter by access.
        """
        if repo_id is None:
            match, suffix = "v.term >= j.value AND v.term <= j.value || '~'", "_"
        else:
            match, suffix = "v.term = j.value", f"_{repo_id}"
        rows = self.column(
            f"""SELECT (
                SELECT '[' || coalesce(group_concat({_HIT}), '') || ']'
                FROM {self.table}_terms v WHERE {match} AND iif(v.col = 'title', :title, :body)
            ) FROM json_each(:terms) j ORDER BY j.key""",
            {
                "terms": as_json(term + suffix for term in wanted),
                "title": "title" in fields,
                "body": "body" in fields,
            },
        )
        return [Counter(_decode_ids(row)) for row in rows]

    def counts_in(self, keys: Iterable[int]) -> Iterator[tuple[int, Counter[str]]]:
        """The other way round: for each document, the weighted count of each of its terms."""
        sql = f"""SELECT t.rowid, t.title, t.body
            FROM json_each(?) j CROSS JOIN {self.table} t ON t.rowid = j.value"""
        for key, title, body in self.execute(sql, (as_json(keys),)):
            yield key, Counter(_STORED_TERM.findall(title + title + body))


def stored(repo_id: int, terms: list[str]) -> str:
    return f"_{repo_id} ".join([*terms, ""])
