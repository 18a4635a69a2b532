"""Tokens. Only their hashes are stored."""

import hashlib
import secrets

from reference_server.domain.accounts import Account, Token
from reference_server.domain.paging import Paged, Window
from reference_server.domain.times import Timestamp, now
from reference_server.storage.sql import Queries, account

_TOKEN = "t.id, t.name, t.created_at, t.last_used_at, t.expires_at"
_WITH_USER = f"SELECT {_TOKEN}, {account('user', 't.user_id')} FROM tokens t WHERE t.digest = ?"


def digest(secret: str) -> bytes:
    # A secret has 160 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(secret.encode()).digest()


class Tokens(Queries):
    def issue(
        self, user: Account, name: str, expires_at: Timestamp | None = None, secret: str = ""
    ) -> Token:
        secret, at = secret or secrets.token_hex(20), now()
        key = self.insert(
            "tokens",
            user_id=user.id,
            digest=digest(secret),
            name=name,
            created_at=at,
            expires_at=expires_at,
        )
        return Token(key, name, at, None, expires_at, secret)

    def find(self, secret: str) -> tuple[Token, Account] | None:
        return self.with_digest(digest(secret))

    def with_digest(self, hashed: bytes) -> tuple[Token, Account] | None:
        return self.one(lambda user, **row: (Token(**row), user), _WITH_USER, (hashed,))

    def was_issued(self, secret: str) -> bool:
        """Even if it has since been revoked."""
        sql = """SELECT 1 FROM tokens WHERE digest = :digest
            UNION ALL SELECT 1 FROM revoked_tokens WHERE digest = :digest"""
        return bool(self.value(sql, {"digest": digest(secret)}))

    def of(self, user: Account, window: Window) -> Paged[Token]:
        source = "tokens t WHERE t.user_id = :user"
        return self.page(Token, _TOKEN, source, "t.id DESC", {"user": user.id}, window)

    def mark_used(self, token: Token) -> None:
        self.update("tokens", token.id, last_used_at=now())

    def revoke(self, user: Account, key: int | str) -> bool:
        """Delete one of the user's tokens, by id or by secret. False if there is none."""
        column, value = ("id", key) if isinstance(key, int) else ("digest", digest(key))
        sql = f"DELETE FROM tokens WHERE user_id = ? AND {column} = ?"
        return self.execute(sql, (user.id, value)).rowcount > 0

    def revoke_all(self, user: Account) -> None:
        self.delete_where("tokens", user_id=user.id)
