"""The search index gains the parts of identifiers, and keeps only the repeats that count."""

from sqlite_utils import Database

from reference_server.domain.search.words import terms
from reference_server.storage.search.text_index import stored

_SOURCES = {
    "issue_text": "SELECT id, repo_id, title, coalesce(body, '') FROM issues",
    "comment_text": "SELECT id, repo_id, '', body FROM comments",
    "wiki_text": "SELECT id, repo_id, slug, body FROM wiki_pages",
}


def migrate(db: Database) -> None:
    for table, source in _SOURCES.items():
        db.execute(f"DELETE FROM {table}")
        for key, repo_id, title, body in db.execute(source):
            values = (key, stored(repo_id, terms(title)), stored(repo_id, terms(body)))
            db.execute(f"INSERT INTO {table} (rowid, title, body) VALUES (?, ?, ?)", values)
