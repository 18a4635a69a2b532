"""Users, organizations and tokens. Users and organizations share one space of logins."""

import re
from typing import Literal

from msgspec import Struct

from reference_server.domain.errors import Invalid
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
