"""What every service call is given."""

from msgspec import Struct

from reference_server.domain.accounts.accounts import Account
from reference_server.domain.errors import Unauthenticated
from reference_server.storage.store import Store


class Context(Struct, frozen=True):
    store: Store
    actor: Account | None = None
    host: str = ""  # Where the caller reached us: links to this host are links to our issues.
    search_lag: float = 0  # Seconds. Only an injected fault sets it.

    @property
    def user(self) -> Account:
        """The caller, who must not be anonymous."""
        if self.actor is None:
            raise Unauthenticated
        return self.actor

    def is_caller(self, login: str) -> bool:
        return self.actor is not None and self.actor.login.lower() == login.lower()
