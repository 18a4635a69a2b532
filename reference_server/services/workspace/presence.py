"""Who is at an issue, and who is typing there. Issues are named by id, not by number."""

from reference_server.domain.accounts import Account
from reference_server.domain.errors import found
from reference_server.domain.repos import Level
from reference_server.domain.times import clock, now
from reference_server.domain.workspace import PRESENT_SECONDS, Heartbeat, Signal, Typists
from reference_server.services.access import authorize, readable
from reference_server.services.accounts import identity
from reference_server.services.context import Context
from reference_server.storage.store import Store
from reference_server.storage.transaction import Transaction


def beat(ctx: Context, issue_id: int) -> None:
    with ctx.store.writing() as tx:
        _authorize(tx, ctx.user, issue_id)
        tx.presence.beat(issue_id, ctx.user)


def at_issue(ctx: Context, issue_id: int) -> list[Heartbeat]:
    with ctx.store.reading() as tx:
        _authorize(tx, ctx.user, issue_id)
        return tx.presence.at(issue_id, ctx.user, since=now(-PRESENT_SECONDS))


def last_seen(ctx: Context, user_id: int) -> Heartbeat | None:
    """None also if the user hides, or was last somewhere that the caller cannot read."""
    with ctx.store.reading() as tx:
        latest = tx.presence.latest(found(tx.accounts.user(user_id)), ctx.user)
        if latest and readable(tx, ctx.user, found(tx.issues.repo_id_of(latest.issue_id))):
            return latest
        return None


def is_hidden(ctx: Context) -> bool:
    with ctx.store.reading() as tx:
        return tx.presence.is_hidden(ctx.user)


def set_hidden(ctx: Context, hidden: bool) -> None:
    with ctx.store.writing() as tx:
        tx.presence.set_hidden(ctx.user, hidden)


def signal_typing(ctx: Context, issue_id: int, typing: bool) -> None:
    with ctx.store.writing() as tx:
        _authorize(tx, ctx.user, issue_id)
        tx.signals.add(issue_id, ctx.user, typing)


class TypingWatch:
    """Follows the typing at one issue, for as long as a token may read it."""

    def __init__(self, store: Store, token: str, issue_id: int) -> None:
        self._store, self._token, self._issue_id = store, token, issue_id
        self._cursor = 0
        self.typists = Typists()
        self.news()
        self.check_access()

    def news(self) -> list[Signal]:
        with self._store.reading() as tx:
            signals, self._cursor = tx.signals.after(self._issue_id, self._cursor)
        news = self.typists.hear(signals, clock.seconds())
        if news:  # Checked after reading, so that nothing sent since a revocation gets out.
            self.check_access()
        return news

    def check_access(self) -> None:
        user = identity.authenticate(self._store, self._token)
        with self._store.reading() as tx:
            _authorize(tx, user, self._issue_id)


def _authorize(tx: Transaction, user: Account, issue_id: int) -> None:
    authorize(tx, user, found(tx.issues.repo_id_of(issue_id)), Level.READ)
