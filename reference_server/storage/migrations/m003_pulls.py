"""Pull requests and their reviews."""

from sqlite_utils import Database

# `merging_in` is the repository's id while a merge is under way, and null otherwise.
SCHEMA = """
CREATE TABLE pulls (
    id INTEGER PRIMARY KEY REFERENCES issues ON DELETE CASCADE,
    head_ref TEXT NOT NULL,
    head_sha TEXT NOT NULL,
    base_ref TEXT NOT NULL,
    base_sha TEXT NOT NULL,
    draft INTEGER NOT NULL,
    merge_commit_sha TEXT,
    merged_by_id INTEGER REFERENCES accounts,
    merging_in INTEGER
);
CREATE INDEX pulls_being_merged ON pulls (merging_in) WHERE merging_in IS NOT NULL;

CREATE TABLE reviews (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    pull_id INTEGER NOT NULL REFERENCES pulls ON DELETE CASCADE,
    author_id INTEGER NOT NULL REFERENCES accounts,
    state TEXT NOT NULL,
    commit_sha TEXT NOT NULL,
    submitted_at TEXT,
    body TEXT NOT NULL
);
CREATE INDEX reviews_by_pull ON reviews (pull_id);
"""


def migrate(db: Database) -> None:
    db.executescript(SCHEMA)
