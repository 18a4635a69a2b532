"""What every service call is given."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec import Struct

from reference_server.domain.accounts import Account
from reference_server.domain.errors import Unauthenticated
from reference_server.domain.repos import Level, Repo, RepoRef
from reference_server.services.access import authorize
from reference_server.services.pacing import remove_in_turns
from reference_server.storage.store import Store
from reference_server.storage.transaction import Transaction

Authorized = tuple[Transaction, Repo]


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

    @contextmanager
    def reading(self, ref: RepoRef, needs: Level = Level.READ) -> Iterator[Authorized]:
        with self.store.reading() as tx:
            yield tx, authorize(tx, self.actor, ref, needs)

    @contextmanager
    def writing(self, ref: RepoRef, needs: Level = Level.WRITE) -> Iterator[Authorized]:
        with self.store.writing() as tx:
            yield tx, authorize(tx, self.actor, ref, needs)

    def remove(
        self, ref: RepoRef, needs: Level, steps: Callable[[Transaction, Repo], Iterator[object]]
    ) -> Repo:
        """Remove something from a repository in turns, each of which is authorized."""
        repo = self.repo(ref, needs)
        remove_in_turns(self.store, lambda tx: steps(tx, authorize(tx, self.actor, repo.id, needs)))
        return repo

    def repo(self, ref: RepoRef, needs: Level = Level.READ) -> Repo:
        with self.reading(ref, needs) as (_, repo):
            return repo

    def is_caller(self, login: str) -> bool:
        return self.actor is not None and self.actor.login.lower() == login.lower()
