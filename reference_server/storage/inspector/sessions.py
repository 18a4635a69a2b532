"""Browsers' sessions. Like tokens, they are stored hashed."""

from reference_server.domain.accounts import Token
from reference_server.storage.accounts.tokens import digest
from reference_server.storage.sql import Queries

MAX_PER_TOKEN = 100


class Sessions(Queries):
    def add(self, secret: str, token: Token) -> None:
        self.insert("sessions", digest=digest(secret), token_id=token.id)
        self.execute(
            """DELETE FROM sessions WHERE id IN (
                SELECT id FROM sessions WHERE token_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)""",
            (token.id, MAX_PER_TOKEN),
        )

    def token_digest(self, secret: str) -> bytes | None:
        token = "(SELECT t.digest FROM tokens t WHERE t.id = token_id)"
        return self.look_up(token, "sessions", digest=digest(secret))

    def remove(self, secret: str) -> None:
        self.delete_where("sessions", digest=digest(secret))
