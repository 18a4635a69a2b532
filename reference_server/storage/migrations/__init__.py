"""The database's format: one numbered module per change, each with `migrate(db)`.

A module's name is recorded in the databases it has run on: never rename or edit a released one.
"""

import pkgutil
import sqlite3
from importlib import import_module

from reference_server.domain.errors import CannotStart


def upgrade(connection: sqlite3.Connection) -> None:
    """Bring the database up to date, or refuse it untouched if a newer release wrote it."""
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    applied = _applied(connection)
    if unknown := sorted(applied.difference(names)):
        raise CannotStart(f"a newer release wrote it (format {unknown[-1]}); upgrade to use it")
    if applied.issuperset(names):
        return
    # It is slow to import, and most starts have nothing to do.
    from sqlite_utils import Database
    from sqlite_utils.migrations import Migrations

    migrations, db = Migrations("reference_server"), Database(connection, execute_plugins=False)
    for name in names:
        migrations(name=name)(import_module(f"{__name__}.{name}").migrate)
    db.enable_wal()
    migrations.apply(db)


def _applied(connection: sqlite3.Connection) -> set[str]:
    if not connection.execute("PRAGMA table_info(_sqlite_migrations)").fetchall():
        return set()
    return {name for (name,) in connection.execute("SELECT name FROM _sqlite_migrations")}
