"""Users and organizations."""

from collections.abc import Iterable, Mapping

from reference_server.domain.accounts.accounts import Account, AccountKind
from reference_server.domain.paging import Paged, Window
from reference_server.domain.times import now
from reference_server.storage.sql import Queries, as_json

_ACCOUNT = "a.id, a.login, a.kind, a.name, a.description, a.created_at, a.updated_at"


class Accounts(Queries):
    def get(self, key: str | int) -> Account | None:
        """By login, in any case, or by id."""
        column = "id" if isinstance(key, int) else "login"
        row = self.row(f"SELECT {_ACCOUNT} FROM accounts a WHERE a.{column} = ?", (key,))
        return Account(**row) if row else None

    def user(self, key: str | int) -> Account | None:
        account = self.get(key)
        return None if account is None or account.is_org else account

    def by_ids(self, ids: Iterable[int | None]) -> dict[int, Account]:
        rows = self.rows(
            f"SELECT {_ACCOUNT} FROM json_each(?) j CROSS JOIN accounts a ON a.id = j.value",
            (as_json(set(ids)),),
        )
        return {row["id"]: Account(**row) for row in rows}

    def listed(self, source: str, params: Mapping[str, object], window: Window) -> Paged[Account]:
        """The `accounts a` of a FROM clause, by login."""
        page = self.page(_ACCOUNT, source, "a.login", params, window)
        return page.map(lambda row: Account(**row))

    def add(
        self, login: str, kind: AccountKind, name: str | None = None, description: str | None = None
    ) -> Account:
        at = now()
        key = self.insert(
            "accounts",
            login=login,
            kind=kind,
            name=name,
            description=description,
            created_at=at,
            updated_at=at,
        )
        return Account(key, login, kind, name, description, at, at)

    def save(self, account: Account) -> None:
        self.update(
            "accounts",
            account.id,
            name=account.name,
            description=account.description,
            updated_at=account.updated_at,
        )
