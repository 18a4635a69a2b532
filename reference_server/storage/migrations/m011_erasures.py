"""The issues whose erasure has begun, so that a start after a crash can finish it."""

from sqlite_utils import Database

SCHEMA = "CREATE TABLE erasures (issue_id INTEGER PRIMARY KEY REFERENCES issues ON DELETE CASCADE);"


def migrate(db: Database) -> None:
    db.executescript(SCHEMA)
