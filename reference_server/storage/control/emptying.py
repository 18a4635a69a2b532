"""Emptying a store that is in use."""

from reference_server.storage.store import Store

# Whatever users store belongs to an account, directly or not.
_DEPENDENT_TABLES = """SELECT DISTINCT t.name FROM sqlite_master t, pragma_foreign_key_list(t.name)
    WHERE t.type = 'table'"""


def empty(store: Store) -> None:
    """Ids are not given out again, so nothing that a worker has cached can be mistaken for new."""
    with store.writing() as tx:
        tables = [name for (name,) in tx.db.execute(_DEPENDENT_TABLES)]
        tx.db.execute("PRAGMA defer_foreign_keys = ON")
        for table in (*tables, "accounts"):
            tx.db.execute(f'DELETE FROM "{table}"')
    for repo_id in store.git.repo_ids():
        store.git.erase(repo_id)
