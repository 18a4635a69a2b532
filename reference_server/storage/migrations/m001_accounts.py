"""Accounts, organizations, repositories and the grants between them."""

from sqlite_utils import Database

SCHEMA = """
CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    login TEXT NOT NULL COLLATE NOCASE UNIQUE,
    kind TEXT NOT NULL,
    name TEXT,
    description TEXT,
    default_level INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL
);
CREATE TABLE tokens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES accounts,
    digest BLOB NOT NULL UNIQUE,
    name TEXT NOT NULL,
    created_at TEXT NOT NULL,
    last_used_at TEXT,
    expires_at TEXT
);
CREATE INDEX tokens_by_user ON tokens (user_id);

CREATE TABLE repos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner_id INTEGER NOT NULL REFERENCES accounts,
    name TEXT NOT NULL COLLATE NOCASE,
    description TEXT,
    homepage TEXT,
    private INTEGER NOT NULL,
    has_issues INTEGER NOT NULL,
    has_wiki INTEGER NOT NULL,
    default_branch TEXT NOT NULL,
    last_issue INTEGER NOT NULL DEFAULT 0,
    last_milestone INTEGER NOT NULL DEFAULT 0,
    open_issues INTEGER NOT NULL DEFAULT 0,
    closed_issues INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    pushed_at TEXT NOT NULL,
    UNIQUE (owner_id, name)
);
CREATE INDEX public_repos ON repos (id) WHERE NOT private;
CREATE TABLE former_names (
    owner_id INTEGER NOT NULL REFERENCES accounts,
    name TEXT NOT NULL COLLATE NOCASE,
    repo_id INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    PRIMARY KEY (owner_id, name)
) WITHOUT ROWID;
CREATE INDEX former_names_by_repo ON former_names (repo_id);

CREATE TABLE collaborators (
    repo_id INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES accounts,
    level INTEGER NOT NULL,
    PRIMARY KEY (repo_id, user_id)
) WITHOUT ROWID;
CREATE INDEX collaborators_by_user ON collaborators (user_id);
CREATE TABLE repo_invitations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repo_id INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    invitee_id INTEGER NOT NULL REFERENCES accounts,
    inviter_id INTEGER NOT NULL REFERENCES accounts,
    level INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    UNIQUE (repo_id, invitee_id)
);
CREATE INDEX repo_invitations_by_invitee ON repo_invitations (invitee_id);

CREATE TABLE members (
    org_id INTEGER NOT NULL REFERENCES accounts,
    user_id INTEGER NOT NULL REFERENCES accounts,
    role TEXT NOT NULL,
    PRIMARY KEY (org_id, user_id)
) WITHOUT ROWID;
CREATE INDEX members_by_user ON members (user_id);
CREATE TABLE org_invitations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    org_id INTEGER NOT NULL REFERENCES accounts,
    invitee_id INTEGER NOT NULL REFERENCES accounts,
    inviter_id INTEGER NOT NULL REFERENCES accounts,
    role TEXT NOT NULL,
    created_at TEXT NOT NULL,
    expires_at TEXT NOT NULL,
    UNIQUE (org_id, invitee_id)
);
CREATE INDEX org_invitations_by_invitee ON org_invitations (invitee_id);

CREATE TABLE teams (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    org_id INTEGER NOT NULL REFERENCES accounts,
    slug TEXT NOT NULL COLLATE NOCASE,
    name TEXT NOT NULL,
    description TEXT,
    privacy TEXT NOT NULL,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    UNIQUE (org_id, slug)
);
CREATE TABLE team_members (
    team_id INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES accounts,
    role TEXT NOT NULL,
    PRIMARY KEY (team_id, user_id)
) WITHOUT ROWID;
CREATE INDEX team_members_by_user ON team_members (user_id);
CREATE TABLE team_repos (
    team_id INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
    repo_id INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    level INTEGER NOT NULL,
    PRIMARY KEY (team_id, repo_id)
) WITHOUT ROWID;
CREATE INDEX team_repos_by_repo ON team_repos (repo_id);
CREATE TABLE invited_teams (
    invitation_id INTEGER NOT NULL REFERENCES org_invitations ON DELETE CASCADE,
    team_id INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
    role TEXT NOT NULL,
    PRIMARY KEY (invitation_id, team_id)
) WITHOUT ROWID;
CREATE INDEX invited_teams_by_team ON invited_teams (team_id);
"""


def migrate(db: Database) -> None:
    db.executescript(SCHEMA)
