"""Signing a device in: it shows a short code, which someone with a token approves."""

import re
import secrets
from typing import Literal

from msgspec import Struct

from reference_server.domain.errors import Refusal
from reference_server.domain.times import Timestamp

LIFETIME_SECONDS = 900
POLL_SECONDS = 5

Decision = Literal["approved", "rejected"]

_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # They spell no word, and none looks like a digit.


class Device(Struct, frozen=True):
    id: int
    state: Decision | Literal["pending"]
    user_id: int | None
    expires_at: Timestamp


class NoToken(Refusal):
    """Why a device gets no token. `code` is OAuth's name for the reason."""

    def __init__(self, code: str, message: str) -> None:
        self.code = code
        super().__init__(message)


def new_user_code() -> str:
    return tidy_user_code("".join(secrets.choice(_LETTERS) for _ in range(8)))


def tidy_user_code(typed: str) -> str:
    """The code as it was shown, whatever case, spaces and dashes it was typed with."""
    letters = re.sub(r"[\W_]", "", typed).upper()
    return letters and f"{letters[:4]}-{letters[4:]}"
