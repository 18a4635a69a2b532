"""The vectors of search by meaning, and the queue of issues that wait for one."""

from sqlite_utils import Database

# The triggers work with or without `--semantic`, so a vector never outlives the text it came from.
SCHEMA = """
CREATE TABLE vector_model (fingerprint TEXT NOT NULL);
CREATE TABLE vectors (
    issue_id INTEGER PRIMARY KEY REFERENCES issues ON DELETE CASCADE,
    vector BLOB NOT NULL
);
CREATE TABLE vector_queue (
    ticket INTEGER PRIMARY KEY AUTOINCREMENT,
    issue_id INTEGER NOT NULL UNIQUE REFERENCES issues ON DELETE CASCADE,
    due REAL NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX vector_queue_by_due ON vector_queue (due);

CREATE TRIGGER text_added AFTER INSERT ON issues WHEN EXISTS (SELECT 1 FROM vector_model) BEGIN
    INSERT INTO vector_queue (issue_id) VALUES (new.id);
END;
CREATE TRIGGER text_changed AFTER UPDATE OF title, body ON issues
WHEN EXISTS (SELECT 1 FROM vector_model) AND (new.title != old.title OR new.body IS NOT old.body)
BEGIN
    DELETE FROM vectors WHERE issue_id = new.id;
    REPLACE INTO vector_queue (issue_id) VALUES (new.id);
END;
"""


def migrate(db: Database) -> None:
    db.executescript(SCHEMA)
