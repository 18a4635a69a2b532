"""The base of every group of queries.

A row is a dict by column name. A column is named after the field that it fills, and one whose name
ends in `[bool]`, `[level]`, `[json]` or `[account]` comes as that type. A `shape` is
whatever takes a row's columns as keywords.
"""

import sqlite3
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Protocol, TypeVar

import msgspec

from reference_server.domain.accounts import Account
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Level

T = TypeVar("T")
Row = dict[str, Any]
Params = Sequence[Any] | dict[str, Any]

_ACCOUNT = "json_object({})".format(
    ", ".join(f"'{it.name}', who.{it.name}" for it in msgspec.structs.fields(Account))
)

sqlite3.register_converter("bool", b"0".__ne__)
sqlite3.register_converter("level", lambda digit: Level(int(digit)))
sqlite3.register_converter("json", msgspec.json.decode)
sqlite3.register_converter("account", msgspec.json.Decoder(Account).decode)


def account(name: str, key: str) -> str:
    """The account whose id is the expression `key`, as one column. None if that is NULL."""
    return f'(SELECT {_ACCOUNT} FROM accounts who WHERE who.id = {key}) AS "{name} [account]"'


def as_json(values: Iterable[object]) -> str:
    """Many values as one parameter, for `IN (SELECT value FROM json_each(?))`."""
    return msgspec.json.encode(list(values)).decode()


def all_equal(columns: Iterable[str]) -> str:
    """The condition that each column equals the parameter of its name."""
    return " AND ".join(f"{column} = :{column}" for column in columns)


def those(conditions: Mapping[str, object]) -> str:
    """All the conditions whose values are true."""
    return " AND ".join(sql for sql, applies in conditions.items() if applies)


def direction(descending: bool) -> str:
    return "DESC" if descending else "ASC"


@lru_cache(maxsize=512)
def _names(description: tuple[tuple[str, ...], ...]) -> list[str]:
    """Interned, so that as keywords they are matched by identity."""
    return [sys.intern(name) for name, *_ in description]


class Connected(Protocol):
    db: sqlite3.Connection


class HasId(Protocol):
    @property
    def id(self) -> int: ...


class Queries:
    """The SQL for one subject, in the transaction of whatever it is made from."""

    table: str  # Where its own items are, for `change` and `delete`.

    def __init__(self, within: Connected) -> None:
        self.db = within.db
        self.execute = within.db.execute

    def rows(self, sql: str, params: Params = ()) -> list[Row]:
        cursor = self.execute(sql, params)
        names = _names(cursor.description)
        return [dict(zip(names, values, strict=False)) for values in cursor.fetchall()]

    def each(self, shape: Callable[..., T], sql: str, params: Params = ()) -> list[T]:
        return [shape(**row) for row in self.rows(sql, params)]

    def one(self, shape: Callable[..., T], sql: str, params: Params = ()) -> T | None:
        rows = self.rows(sql, params)
        return shape(**rows[0]) if rows else None

    def keyed(self, shape: Callable[..., T], sql: str, ids: Iterable[int | None]) -> dict[int, T]:
        """By id. The query gets the distinct ids as its one parameter, in the order asked for."""
        wanted = [key for key in dict.fromkeys(ids) if key is not None]
        rows = self.rows(sql, (as_json(wanted),)) if wanted else []
        return {row["id"]: shape(**row) for row in rows}

    def look_up(self, column: str, table: str, /, **where: object) -> Any | None:
        return self.value(f"SELECT {column} FROM {table} WHERE {all_equal(where)}", where)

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

    def delete_where(self, table: str, /, **where: object) -> int:
        """Delete the rows with these values, and return how many there were."""
        return self.execute(f"DELETE FROM {table} WHERE {all_equal(where)}", where).rowcount

    def change(self, item: HasId, /, **values: object) -> None:
        self.update(self.table, item.id, **values)

    def delete(self, item: HasId, /) -> None:
        """Keys and triggers take whatever hangs from it too."""
        self.delete_where(self.table, id=item.id)

    def page(
        self,
        shape: Callable[..., T],
        columns: str,
        source: str,
        order: str,
        params: Mapping[str, Any],
        window: Window,
        total: int | None = None,
    ) -> Paged[T]:
        """One window of `SELECT columns FROM source`. Rows are counted only when they must be."""
        rows = self.each(
            shape,
            f"SELECT {columns} FROM {source} ORDER BY {order} LIMIT :limit OFFSET :offset",
            {**params, "limit": window.limit, "offset": window.offset},
        )
        if len(rows) < window.limit and (rows or not window.offset):
            total = window.offset + len(rows)
        elif total is None:
            total = int(self.value(f"SELECT count(*) FROM {source}", dict(params)))
        return Paged(rows, total)
