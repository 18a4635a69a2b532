"""A browser's session. It is derived from a token, ends with it, and cannot stand in for it."""

import hmac
import re

from reference_server.domain.accounts.accounts import Account
from reference_server.domain.errors import found
from reference_server.domain.times import now
from reference_server.services.accounts.identity import authenticate
from reference_server.storage.store import Store

_SESSION = re.compile(r"v1\.([0-9]{1,18})\.[0-9a-f]{64}")


def begin(store: Store, secret: str) -> str:
    authenticate(store, secret)
    with store.reading() as tx:
        token, _ = found(tx.tokens.find(secret))
        return _session(token.id, found(tx.tokens.digest_of(token.id)))


def resume(store: Store, session: str) -> Account | None:
    if not (match := _SESSION.fullmatch(session)):
        return None
    key = int(match[1])
    with store.reading() as tx:
        digest = tx.tokens.digest_of(key)
        if not digest or not hmac.compare_digest(session, _session(key, digest)):
            return None
        token, user = found(tx.tokens.with_digest(digest))
    return None if token.expires_at and token.expires_at <= now() else user


def _session(key: int, digest: bytes) -> str:
    return f"v1.{key}.{hmac.digest(digest, b'session', 'sha256').hex()}"
