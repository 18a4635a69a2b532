"""Repositories, their names, and who may do how much in them."""

import re
from enum import IntEnum
from typing import Literal, NamedTuple

from msgspec import Struct

from reference_server.domain.accounts import Account
from reference_server.domain.errors import Invalid
from reference_server.domain.node_ids import Identified, Node
from reference_server.domain.times import Timestamp


class Level(IntEnum):
    NONE = 0
    READ = 1
    WRITE = 2
    ADMIN = 3

    @property
    def word(self) -> str:
        return self.name.lower()


_GRANTS = {
    "read": Level.READ,
    "pull": Level.READ,
    "triage": Level.READ,
    "write": Level.WRITE,
    "push": Level.WRITE,
    "maintain": Level.WRITE,
    "admin": Level.ADMIN,
}


def parse_grant(word: str, resource: str, field: str = "permission") -> Level:
    """Read a level above none, in ClawMem's words or GitHub's."""
    if word not in _GRANTS:
        raise Invalid(resource, field, f"must be one of {', '.join(_GRANTS)}")
    return _GRANTS[word]


DEFAULT_BRANCH = "main"

_NAME = re.compile(r"[A-Za-z0-9._-]{1,100}")
_RESERVED_ENDINGS = (".git", ".wiki", ".issues")


class RepoName(NamedTuple):
    owner: str
    name: str


RepoRef = RepoName | int
"""A repository by its name, present or former, or by its id."""


class Repo(Identified, frozen=True):
    node = Node.REPOSITORY
    name: str
    description: str | None
    homepage: str | None
    private: bool
    has_issues: bool
    has_wiki: bool
    default_branch: str
    open_issues: int
    closed_issues: int
    created_at: Timestamp
    updated_at: Timestamp
    pushed_at: Timestamp
    owner: Account
    granted: Level  # The strongest grant of the viewer for whom this was loaded.

    @property
    def level(self) -> Level:
        """What the viewer may do, counting that anyone may read a public repository."""
        return self.granted if self.private else max(self.granted, Level.READ)

    @property
    def full_name(self) -> str:
        return f"{self.owner.login}/{self.name}"


RepoSort = Literal["full_name", "created", "updated", "pushed"]
Affiliation = Literal["owner", "collaborator", "organization_member"]


class RepoFilter(Struct, frozen=True, kw_only=True):
    """Narrows the repositories that a viewer can read."""

    owner: str | None = None
    private: bool | None = None
    affiliations: tuple[Affiliation, ...] = ()
    words: tuple[str, ...] = ()
    in_names: bool = True
    in_descriptions: bool = True
    ids: tuple[int, ...] | None = None
    sort: RepoSort = "full_name"
    descending: bool = False


class Collaborator(Struct, frozen=True):
    user: Account
    level: Level
    is_member: bool  # Of the organization that owns the repository.


class RepoInvitation(Identified, frozen=True):
    node = Node.REPOSITORY_INVITATION
    repo: Repo
    invitee: Account
    inviter: Account
    level: Level
    created_at: Timestamp


def valid_repo_name(name: str, field: str = "name") -> str:
    if not _NAME.fullmatch(name) or not name.strip("."):
        raise Invalid("Repository", field, "must be 1 to 100 letters, digits, '.', '-' or '_'")
    if name.lower().endswith(_RESERVED_ENDINGS):
        raise Invalid("Repository", field, f"cannot end in {', '.join(_RESERVED_ENDINGS)}")
    return name
