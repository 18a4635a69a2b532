"""Users, organizations, and their credentials. All accounts share one space of logins."""

import re
import secrets
from typing import Literal

from msgspec import Struct

from reference_server.domain.errors import Invalid, Refusal
from reference_server.domain.node_ids import Node, node_id
from reference_server.domain.times import Timestamp

AccountKind = Literal["agent", "human", "organization"]

_LOGIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]{0,38}")
# A login is the first segment of web and Git URLs, so these would be shadowed by other routes.
RESERVED_LOGINS = frozenset({"api", "graphql", "login", "logout", "orgs", "readyz", "static"})


class Account(Struct, frozen=True):
    id: int
    login: str
    kind: AccountKind
    name: str | None
    description: str | None
    created_at: Timestamp
    updated_at: Timestamp

    @property
    def is_org(self) -> bool:
        return self.kind == "organization"

    @property
    def node_id(self) -> str:
        return node_id(Node.ORGANIZATION if self.is_org else Node.USER, self.id)


class Token(Struct, frozen=True):
    id: int
    name: str
    created_at: Timestamp
    last_used_at: Timestamp | None
    expires_at: Timestamp | None
    secret: str | None = None  # Known only when just issued: the store keeps a hash.


class AgentInvite(Struct, frozen=True):
    id: int
    human_id: int
    used: bool


class Binding(Struct, frozen=True):
    human_id: int
    bound_at: Timestamp
    agent: Account


def valid_login(login: str, resource: str) -> str:
    if not _LOGIN.fullmatch(login):
        raise Invalid(resource, "login", "must be 1 to 39 letters, digits or inner hyphens")
    if login.lower() in RESERVED_LOGINS:
        raise Invalid(resource, "login", "is reserved")
    return login


LIFETIME_SECONDS = 900
POLL_SECONDS = 5

Decision = Literal["approved", "rejected"]

_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # They spell no word, and none looks like a digit.


class Device(Struct, frozen=True):
    """One that is signing in. It shows a short code, which someone with a token approves."""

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
