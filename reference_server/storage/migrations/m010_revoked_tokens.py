"""Revoked tokens' hashes, so that a recorded request which quotes one can still hide it."""

from sqlite_utils import Database

SCHEMA = """
CREATE TABLE revoked_tokens (digest BLOB PRIMARY KEY) WITHOUT ROWID;
CREATE TRIGGER token_revoked AFTER DELETE ON tokens BEGIN
    INSERT OR IGNORE INTO revoked_tokens VALUES (old.digest);
END;
"""


def migrate(db: Database) -> None:
    db.executescript(SCHEMA)
