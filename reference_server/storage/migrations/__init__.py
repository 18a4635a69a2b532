"""The database's format: one numbered module per change, each with `migrate(db)`.

A module's name is recorded in the databases it has run on: never rename or edit a released one.
"""

import pkgutil
from importlib import import_module

from sqlite_utils import Database
from sqlite_utils.migrations import Migrations

from reference_server.domain.errors import CannotStart


def upgrade(db: Database) -> None:
    """Bring the database up to date, or refuse it untouched if a newer release wrote it."""
    migrations = Migrations("reference_server")
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    for name in names:
        migrations(name=name)(import_module(f"{__name__}.{name}").migrate)
    if unknown := [done.name for done in migrations.applied(db) if done.name not in names]:
        raise CannotStart(f"a newer release wrote it (format {unknown[-1]}); upgrade to use it")
    db.enable_wal()
    migrations.apply(db)
