"""A browser's session. It ends on signing out or with its token, and cannot stand in for that."""

import secrets

from reference_server.domain.accounts import Account
from reference_server.domain.errors import found
from reference_server.domain.times import now
from reference_server.services.accounts.identity import authenticate
from reference_server.storage.store import Store


def begin(store: Store, secret: str) -> str:
    authenticate(store, secret)
    session = secrets.token_urlsafe()
    with store.writing() as tx:
        token, _ = found(tx.tokens.find(secret))
        tx.sessions.add(session, token)
    return session


def resume(store: Store, session: str) -> Account | None:
    with store.reading() as tx:
        if not (digest := tx.sessions.token_digest(session)):
            return None
        token, user = found(tx.tokens.with_digest(digest))
    return None if token.expires_at and token.expires_at <= now() else user


def end(store: Store, session: str) -> None:
    with store.writing() as tx:
        tx.sessions.remove(session)
