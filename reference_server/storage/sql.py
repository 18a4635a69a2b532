"""The base of every group of queries.

A row is a dict by column name. A column is named after the field that it fills, and one whose name
ends in `[bool]`, `[level]`, `[json]` or `[account]` comes as that type.
"""

import sqlite3
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Protocol

import msgspec

from reference_server.domain.accounts.accounts import Account
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos.levels import Level

Row = dict[str, Any]
Params = Sequence[Any] | dict[str, Any]

_ACCOUNT_FIELDS = [field.name for field in msgspec.structs.fields(Account)]

sqlite3.register_converter("bool", lambda digit: digit != b"0")
sqlite3.register_converter("level", lambda digit: Level(int(digit)))
sqlite3.register_converter("json", msgspec.json.decode)
sqlite3.register_converter("account", msgspec.json.Decoder(Account).decode)


def account(name: str) -> str:
    """The row of `accounts a` as one column."""
    fields = ", ".join(f"'{field}', a.{field}" for field in _ACCOUNT_FIELDS)
    return f'json_object({fields}) AS "{name} [account]"'


def as_json(values: Iterable[object]) -> str:
    """Many values as one parameter, for `IN (SELECT value FROM json_each(?))`."""
    return msgspec.json.encode(list(values)).decode()


def all_equal(columns: Iterable[str]) -> str:
    """The condition that each column equals the parameter of its name."""
    return " AND ".join(f"{column} = :{column}" for column in columns)


def direction(descending: bool) -> str:
    return "DESC" if descending else "ASC"


@lru_cache(maxsize=512)
def _names(description: tuple[tuple[str, ...], ...]) -> list[str]:
    """Interned, so that as keywords they are matched by identity."""
    return [sys.intern(name) for name, *_ in description]


class Connected(Protocol):
    db: sqlite3.Connection


class Queries:
    """The SQL for one subject, in the transaction of whatever it is made from."""

    def __init__(self, within: Connected) -> None:
        self.db = within.db
        self.execute = within.db.execute

    def rows(self, sql: str, params: Params = ()) -> list[Row]:
        cursor = self.execute(sql, params)
        names = _names(cursor.description)
        return [dict(zip(names, values, strict=False)) for values in cursor.fetchall()]

    def row(self, sql: str, params: Params = ()) -> Row | None:
        return next(iter(self.rows(sql, params)), None)

    def value(self, sql: str, params: Params = ()) -> Any:
        return next(iter(self.column(sql, params)), None)

    def column(self, sql: str, params: Params = ()) -> list[Any]:
        return [value for (value,) in self.execute(sql, params).fetchall()]

    def pairs(self, sql: str, params: Params = ()) -> dict[Any, Any]:
        """The second column by the first."""
        return dict(self.execute(sql, params).fetchall())

    def insert(self, table: str, /, **values: object) -> int:
        """Add a row and return its id."""
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES (:{', :'.join(values)})"
        return self.execute(sql, values).lastrowid or 0

    def update(self, table: str, key: int, /, **values: object) -> None:
        settings = ", ".join(f"{column} = ?" for column in values)
        self.execute(f"UPDATE {table} SET {settings} WHERE id = ?", (*values.values(), key))

    def page(
        self,
        columns: str,
        source: str,
        order: str,
        params: Mapping[str, Any],
        window: Window,
        total: int | None = None,
    ) -> Paged[Row]:
        """One window of `SELECT columns FROM source`. Rows are counted only when they must be."""
        rows = self.rows(
            f"SELECT {columns} FROM {source} ORDER BY {order} LIMIT :limit OFFSET :offset",
            {**params, "limit": window.limit, "offset": window.offset},
        )
        if len(rows) < window.limit and (rows or not window.offset):
            total = window.offset + len(rows)
        elif total is None:
            total = int(self.value(f"SELECT count(*) FROM {source}", dict(params)))
        return Paged(rows, total)
