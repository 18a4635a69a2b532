"""Users and organizations."""

from collections.abc import Iterable, Mapping

from reference_server.domain.accounts import Account, AccountKind
from reference_server.domain.errors import found
from reference_server.domain.paging import Paged, Window
from reference_server.domain.times import now
from reference_server.storage.sql import Queries

_ACCOUNT = "a.id, a.login, a.kind, a.name, a.description, a.created_at, a.updated_at"


class Accounts(Queries):
    table = "accounts"

    def get(self, key: str | int) -> Account | None:
        """By login, in any case, or by id."""
        column = "id" if isinstance(key, int) else "login"
        return self.one(Account, f"SELECT {_ACCOUNT} FROM accounts a WHERE a.{column} = ?", (key,))

    def user(self, key: str | int) -> Account | None:
        account = self.get(key)
        return None if account is None or account.is_org else account

    def by_ids(self, ids: Iterable[int | None]) -> dict[int, Account]:
        sql = f"SELECT {_ACCOUNT} FROM json_each(?) j CROSS JOIN accounts a ON a.id = j.value"
        return self.keyed(Account, sql, ids)

    def listed(self, source: str, params: Mapping[str, object], window: Window) -> Paged[Account]:
        """The `accounts a` of a FROM clause, by login."""
        return self.page(Account, _ACCOUNT, source, "a.login", params, window)

    def add(self, login: str, kind: AccountKind, **profile: str | None) -> Account:
        times = dict.fromkeys(("created_at", "updated_at"), now())
        return found(self.get(self.insert("accounts", login=login, kind=kind, **profile, **times)))
