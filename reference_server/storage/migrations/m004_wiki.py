"""The wiki's index. Labels apart, all of it can be derived again from Git."""

from sqlite_utils import Database

# A revision's `slug` is the page's name in that commit; its `lineage` follows later moves.
SCHEMA = """
CREATE TABLE wikis (
    repo_id INTEGER PRIMARY KEY REFERENCES repos ON DELETE CASCADE,
    head TEXT
);
CREATE TABLE wiki_revisions (
    id INTEGER PRIMARY KEY,
    repo_id INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    lineage TEXT NOT NULL,
    slug TEXT NOT NULL,
    commit_sha TEXT NOT NULL,
    blob_sha TEXT,
    size INTEGER NOT NULL,
    at TEXT NOT NULL,
    author_id INTEGER REFERENCES accounts,
    committer_id INTEGER REFERENCES accounts
);
CREATE INDEX wiki_revisions_by_lineage ON wiki_revisions (repo_id, lineage);
CREATE INDEX wiki_revisions_by_commit ON wiki_revisions (repo_id, commit_sha);

CREATE TABLE wiki_pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repo_id INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    slug TEXT NOT NULL,
    blob_sha TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    author_id INTEGER REFERENCES accounts,
    text_length INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (repo_id, slug)
);
CREATE TABLE wiki_links (
    page_id INTEGER NOT NULL REFERENCES wiki_pages ON DELETE CASCADE,
    target TEXT NOT NULL,
    repo_id INTEGER NOT NULL,
    snippet TEXT NOT NULL,
    PRIMARY KEY (page_id, target)
) WITHOUT ROWID;
CREATE INDEX wiki_links_by_target ON wiki_links (repo_id, target);
CREATE TABLE wiki_labels (
    page_id INTEGER NOT NULL REFERENCES wiki_pages ON DELETE CASCADE,
    label_id INTEGER NOT NULL REFERENCES labels ON DELETE CASCADE,
    PRIMARY KEY (page_id, label_id)
) WITHOUT ROWID;
CREATE INDEX wiki_pages_by_label ON wiki_labels (label_id);

CREATE VIRTUAL TABLE wiki_text USING fts5 (
    title, body, tokenize = "ascii tokenchars '_'", columnsize = 0
);
CREATE VIRTUAL TABLE wiki_text_terms USING fts5vocab (wiki_text, instance);

CREATE TRIGGER wiki_page_removed AFTER DELETE ON wiki_pages BEGIN
    DELETE FROM wiki_text WHERE rowid = old.id;
    DELETE FROM events
    WHERE source_repo_id = old.repo_id AND source_kind = 'wiki_page' AND source_key = old.slug;
END;
CREATE TRIGGER wiki_page_moved AFTER UPDATE OF slug ON wiki_pages BEGIN
    UPDATE events SET source_key = new.slug
    WHERE source_repo_id = old.repo_id AND source_kind = 'wiki_page' AND source_key = old.slug;
END;
"""


def migrate(db: Database) -> None:
    db.executescript(SCHEMA)
