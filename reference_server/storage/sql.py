"""The base of every group of queries."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import msgspec

from reference_server.domain.paging import Paged, Window

if TYPE_CHECKING:
    from reference_server.storage.transaction import Transaction

Row = tuple[Any, ...]
Params = Sequence[Any] | dict[str, Any]


def as_json(values: Iterable[object]) -> str:
    """Many values as one parameter, for `IN (SELECT value FROM json_each(?))`."""
    return msgspec.json.encode(list(values)).decode()


def direction(descending: bool) -> str:
    return "DESC" if descending else "ASC"


class Queries:
    """The SQL for one subject, within one transaction. Subclass it as `Subject(tx)`."""

    def __init__(self, tx: "Transaction") -> None:
        self.tx = tx
        self.execute = tx.db.execute

    def rows(self, sql: str, params: Params = ()) -> list[Row]:
        return self.execute(sql, params).fetchall()

    def row(self, sql: str, params: Params = ()) -> Row | None:
        row: Row | None = self.execute(sql, params).fetchone()
        return row

    def value(self, sql: str, params: Params = ()) -> Any:
        row = self.row(sql, params)
        return row[0] if row else None

    def column(self, sql: str, params: Params = ()) -> list[Any]:
        return [row[0] for row in self.execute(sql, params)]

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
