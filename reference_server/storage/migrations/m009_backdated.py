"""The repositories whose issues' numbers are not in order of age, as after a dated seed."""

from sqlite_utils import Database

SCHEMA = """
CREATE TABLE backdated_repos (repo_id INTEGER PRIMARY KEY REFERENCES repos ON DELETE CASCADE);
CREATE TRIGGER issue_backdated AFTER INSERT ON issues WHEN new.created_at < (
    SELECT created_at FROM issues WHERE repo_id = new.repo_id AND number < new.number
    ORDER BY number DESC LIMIT 1
) BEGIN
    INSERT OR IGNORE INTO backdated_repos VALUES (new.repo_id);
END;
"""


def migrate(db: Database) -> None:
    db.executescript(SCHEMA)
