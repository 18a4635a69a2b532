"""Many calls to the services as one transaction."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from reference_server.storage.git import GitStore
from reference_server.storage.store import Store
from reference_server.storage.transaction import Transaction


class _Batch(Store):
    def __init__(self, store: Store, tx: Transaction, git: GitStore) -> None:
        vars(self).update(vars(store))
        self._tx, self.git = tx, git

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        yield self._tx

    writing = reading


@contextmanager
def all_or_nothing(store: Store) -> Iterator[Store]:
    """A store whose writes last only if the block ends well. Its Git is for new repositories only.

    Git is written aside, because a rollback gives the repositories' ids out again.
    """
    with TemporaryDirectory(prefix="batch-", dir=store.folder) as aside:
        with store.writing() as tx:
            yield _Batch(store, tx, GitStore(Path(aside)))
        for repository in Path(aside).iterdir():
            (store.folder / "git").mkdir(exist_ok=True)
            repository.rename(store.folder / "git" / repository.name)
