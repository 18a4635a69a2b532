"""Device codes, the bonds between humans and agents, and the issue workspace."""

from sqlite_utils import Database

# An invite's `used` outlives the binding that it made, so that it never makes a second.
SCHEMA = """
CREATE TABLE device_codes (
    id INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    user_code TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL,
    user_id INTEGER REFERENCES accounts,
    expires_at TEXT NOT NULL
);
CREATE INDEX device_codes_by_expiry ON device_codes (expires_at);

CREATE TABLE agent_invites (
    id INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    human_id INTEGER NOT NULL REFERENCES accounts,
    used INTEGER NOT NULL DEFAULT 0,
    expires_at TEXT NOT NULL
);
CREATE TABLE bindings (
    agent_id INTEGER PRIMARY KEY REFERENCES accounts,
    human_id INTEGER NOT NULL REFERENCES accounts,
    bound_at TEXT NOT NULL
);
CREATE INDEX bindings_by_human ON bindings (human_id);

CREATE TABLE heartbeats (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    issue_id INTEGER NOT NULL REFERENCES issues ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES accounts,
    at TEXT NOT NULL,
    UNIQUE (issue_id, user_id)
);
CREATE INDEX heartbeats_by_user ON heartbeats (user_id);
CREATE TABLE hidden_users (user_id INTEGER PRIMARY KEY REFERENCES accounts);

CREATE TABLE typing_signals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    issue_id INTEGER NOT NULL REFERENCES issues ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES accounts,
    typing INTEGER NOT NULL,
    at REAL NOT NULL
);
CREATE INDEX typing_signals_by_issue ON typing_signals (issue_id);
CREATE INDEX typing_signals_by_age ON typing_signals (at);

CREATE TABLE read_marks (
    issue_id INTEGER NOT NULL REFERENCES issues ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES accounts,
    comment_id INTEGER NOT NULL,
    updated_at TEXT NOT NULL,
    PRIMARY KEY (issue_id, user_id)
) WITHOUT ROWID;

CREATE TABLE pins (
    comment_id INTEGER PRIMARY KEY REFERENCES comments ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES accounts,
    at TEXT NOT NULL
);
"""


def migrate(db: Database) -> None:
    db.executescript(SCHEMA)
