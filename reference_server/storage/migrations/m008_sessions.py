"""The inspector's sessions, so that signing out ends one."""

from sqlite_utils import Database

SCHEMA = """
CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    token_id INTEGER NOT NULL REFERENCES tokens ON DELETE CASCADE
);
CREATE INDEX sessions_by_token ON sessions (token_id);
"""


def migrate(db: Database) -> None:
    db.executescript(SCHEMA)
