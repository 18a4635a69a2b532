"""Issues, their labels, comments and timelines, the revision log and the search index."""

from sqlite_utils import Database

# Long text is each table's last column, so that filters never read its overflow pages.
SCHEMA = """
CREATE TABLE labels (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repo_id INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    folded_name TEXT NOT NULL,
    name TEXT NOT NULL,
    color TEXT NOT NULL,
    description TEXT,
    created_at TEXT NOT NULL,
    open_issues INTEGER NOT NULL DEFAULT 0,
    closed_issues INTEGER NOT NULL DEFAULT 0,
    UNIQUE (repo_id, folded_name)
);
CREATE TABLE milestones (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repo_id INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    number INTEGER NOT NULL,
    title TEXT NOT NULL,
    state TEXT NOT NULL,
    due_on TEXT,
    creator_id INTEGER NOT NULL REFERENCES accounts,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    closed_at TEXT,
    description TEXT,
    UNIQUE (repo_id, number),
    UNIQUE (repo_id, title)
);

CREATE TABLE issues (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repo_id INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    number INTEGER NOT NULL,
    is_pull INTEGER NOT NULL,
    state TEXT NOT NULL,
    state_reason TEXT,
    locked INTEGER NOT NULL,
    lock_reason TEXT,
    author_id INTEGER NOT NULL REFERENCES accounts,
    closed_by_id INTEGER REFERENCES accounts,
    milestone_id INTEGER REFERENCES milestones ON DELETE SET NULL,
    comments INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    updated_ns INTEGER NOT NULL,
    closed_at TEXT,
    merged_at TEXT,
    text_length INTEGER NOT NULL,
    title TEXT NOT NULL,
    body TEXT,
    UNIQUE (repo_id, number)
);
CREATE INDEX issues_by_state ON issues (repo_id, state, number);
CREATE INDEX issues_by_update ON issues (repo_id, updated_at, updated_ns);
CREATE INDEX issues_by_milestone ON issues (milestone_id, state) WHERE milestone_id IS NOT NULL;
CREATE INDEX pulls_by_state ON issues (repo_id, state, number) WHERE is_pull;

CREATE TABLE issue_labels (
    issue_id INTEGER NOT NULL REFERENCES issues ON DELETE CASCADE,
    label_id INTEGER NOT NULL REFERENCES labels ON DELETE CASCADE,
    state TEXT NOT NULL,
    PRIMARY KEY (issue_id, label_id)
) WITHOUT ROWID;
CREATE INDEX issues_by_label ON issue_labels (label_id, state, issue_id);
CREATE TABLE assignees (
    issue_id INTEGER NOT NULL REFERENCES issues ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES accounts,
    PRIMARY KEY (issue_id, user_id)
) WITHOUT ROWID;

CREATE TABLE comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repo_id INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    issue_id INTEGER NOT NULL REFERENCES issues ON DELETE CASCADE,
    author_id INTEGER NOT NULL REFERENCES accounts,
    in_reply_to INTEGER REFERENCES comments ON DELETE SET NULL,
    thread_id INTEGER,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    updated_ns INTEGER NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX comments_by_issue ON comments (issue_id);
CREATE INDEX comments_by_repo ON comments (repo_id);
CREATE INDEX replies ON comments (in_reply_to) WHERE in_reply_to IS NOT NULL;

CREATE TABLE mentions (
    issue_id INTEGER NOT NULL REFERENCES issues ON DELETE CASCADE,
    comment_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL REFERENCES accounts,
    PRIMARY KEY (issue_id, comment_id, user_id)
) WITHOUT ROWID;

CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repo_id INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    issue_id INTEGER NOT NULL REFERENCES issues ON DELETE CASCADE,
    kind TEXT NOT NULL,
    actor_id INTEGER NOT NULL REFERENCES accounts,
    created_at TEXT NOT NULL,
    assignee_id INTEGER REFERENCES accounts,
    comment_id INTEGER REFERENCES comments ON DELETE CASCADE,
    source_repo_id INTEGER REFERENCES repos ON DELETE CASCADE,
    source_kind TEXT,
    source_key TEXT,
    source_issue_id INTEGER REFERENCES issues ON DELETE CASCADE,
    details TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX events_by_issue ON events (issue_id);
CREATE INDEX events_by_repo ON events (repo_id);
CREATE INDEX events_by_comment ON events (comment_id) WHERE comment_id IS NOT NULL;
CREATE INDEX events_by_source_issue ON events (source_issue_id) WHERE source_issue_id IS NOT NULL;
CREATE UNIQUE INDEX events_by_source ON events (source_repo_id, source_kind, source_key, issue_id)
    WHERE source_repo_id IS NOT NULL;

CREATE TABLE revisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repo_id INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    issue_id INTEGER NOT NULL REFERENCES issues ON DELETE CASCADE,
    actor_id INTEGER NOT NULL REFERENCES accounts,
    action TEXT NOT NULL,
    at TEXT NOT NULL,
    snapshot TEXT NOT NULL
);
CREATE INDEX revisions_by_repo ON revisions (repo_id);
CREATE INDEX revisions_by_issue ON revisions (issue_id);

CREATE VIRTUAL TABLE issue_text USING fts5 (
    title, body, tokenize = "ascii tokenchars '_'", columnsize = 0
);
CREATE VIRTUAL TABLE issue_text_terms USING fts5vocab (issue_text, instance);
CREATE VIRTUAL TABLE comment_text USING fts5 (
    title, body, tokenize = "ascii tokenchars '_'", columnsize = 0
);
CREATE VIRTUAL TABLE comment_text_terms USING fts5vocab (comment_text, instance);
"""

# Counts are kept, so that the total of a list costs the same however long it is.
TRIGGERS = """
CREATE TRIGGER issue_added AFTER INSERT ON issues BEGIN
    UPDATE repos SET last_issue = new.number,
        open_issues = open_issues + (new.state = 'open'),
        closed_issues = closed_issues + (new.state = 'closed')
    WHERE id = new.repo_id;
END;
CREATE TRIGGER issue_moved AFTER UPDATE OF state ON issues WHEN new.state != old.state BEGIN
    UPDATE repos SET open_issues = open_issues + iif(new.state = 'open', 1, -1),
        closed_issues = closed_issues + iif(new.state = 'closed', 1, -1)
    WHERE id = new.repo_id;
    UPDATE labels SET open_issues = open_issues + iif(new.state = 'open', 1, -1),
        closed_issues = closed_issues + iif(new.state = 'closed', 1, -1)
    WHERE id IN (SELECT label_id FROM issue_labels WHERE issue_id = new.id);
    UPDATE issue_labels SET state = new.state WHERE issue_id = new.id;
END;
CREATE TRIGGER issue_removed AFTER DELETE ON issues BEGIN
    UPDATE repos SET open_issues = open_issues - (old.state = 'open'),
        closed_issues = closed_issues - (old.state = 'closed')
    WHERE id = old.repo_id;
    DELETE FROM issue_text WHERE rowid = old.id;
END;
CREATE TRIGGER label_attached AFTER INSERT ON issue_labels BEGIN
    UPDATE labels SET open_issues = open_issues + (new.state = 'open'),
        closed_issues = closed_issues + (new.state = 'closed')
    WHERE id = new.label_id;
END;
CREATE TRIGGER label_detached AFTER DELETE ON issue_labels BEGIN
    UPDATE labels SET open_issues = open_issues - (old.state = 'open'),
        closed_issues = closed_issues - (old.state = 'closed')
    WHERE id = old.label_id;
END;
CREATE TRIGGER comment_removed AFTER DELETE ON comments BEGIN
    DELETE FROM comment_text WHERE rowid = old.id;
    DELETE FROM mentions WHERE issue_id = old.issue_id AND comment_id = old.id;
END;
"""


def migrate(db: Database) -> None:
    db.executescript(SCHEMA + TRIGGERS)
