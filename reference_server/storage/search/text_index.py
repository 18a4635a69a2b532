"""An inverted index on FTS5, partitioned by repository.

Each term is stored as `TERM_REPOID`, so a lookup reads only that repository's entries. FTS5's own
bm25 would mix in every tenant's statistics, so the index gives counts and `domain.ranking` scores.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import msgspec

from reference_server.domain.search.words import terms
from reference_server.storage.sql import Connected, Queries, as_json

_TITLE_WEIGHT = 2
_FEW_TERMS = 12  # Up to here, scanning a text for each term beats splitting it.
_decode_ids = msgspec.json.Decoder(list[int]).decode


class TextIndex(Queries):
    """Needs a table `NAME (title, body)` and its fts5vocab `NAME_terms`, like `issue_text`."""

    def __init__(self, within: Connected, table: str) -> None:
        super().__init__(within)
        self.table = table

    def put(self, repo_id: int, key: int, title: str, body: str) -> None:
        suffix = f"_{repo_id} "
        columns = (suffix.join([*terms(text), ""]) for text in (title, body))
        sql = f"REPLACE INTO {self.table} (rowid, title, body) VALUES (?, ?, ?)"
        self.execute(sql, (key, *columns))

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
                SELECT json_group_array(iif(v.col = 'title', -v.doc, v.doc))
                FROM {self.table}_terms v WHERE {match} AND iif(v.col = 'title', :title, :body)
            ) FROM json_each(:terms) j ORDER BY j.key""",
            {
                "terms": as_json(term + suffix for term in wanted),
                "title": "title" in fields,
                "body": "body" in fields,
            },
        )
        return [_weigh(_decode_ids(row)) for row in rows]

    def occurrences_in(
        self, repo_id: int, wanted: Sequence[str], keys: Iterable[int]
    ) -> list[dict[int, int]]:
        """The same for a few documents, at a cost that does not grow with the repository."""
        found: dict[str, dict[int, int]] = {f"{term}_{repo_id}": {} for term in wanted}
        sql = f"""SELECT t.rowid, t.title, t.body
            FROM json_each(?) j CROSS JOIN {self.table} t ON t.rowid = j.value"""
        rows = self.execute(sql, (as_json(keys),))
        texts = {key: f" {title}" * _TITLE_WEIGHT + f" {body}" for key, title, body in rows}
        if len(found) <= _FEW_TERMS:
            return [
                {key: count for key, text in texts.items() if (count := text.count(spaced))}
                for spaced in (f" {term}" for term in found)
            ]
        for key, text in texts.items():
            for counts in map(found.get, text.split()):
                if counts is not None:
                    counts[key] = counts.get(key, 0) + 1
        return list(found.values())


def _weigh(hits: list[int]) -> Counter[int]:
    """Count hits by document. A hit in a title comes as the negated key."""
    counts = Counter(hits)
    for key in [key for key in counts if key < 0]:
        counts[-key] += _TITLE_WEIGHT * counts.pop(key)
    return counts
