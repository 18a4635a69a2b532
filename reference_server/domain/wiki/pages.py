"""Pages, their revisions, and why a write to them is refused."""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from reference_server.domain.accounts import Account
from reference_server.domain.errors import Conflict, TooLarge
from reference_server.domain.issues.issues import Label
from reference_server.domain.repos import Repo
from reference_server.domain.times import Timestamp

BRANCH = "master"
CITATION = "wiki_page"  # The kind of `Source` that a page is, keyed by its slug.
MAX_PAGE_BYTES = 4 * 2**20


class Page(Struct, frozen=True):
    id: int
    slug: str
    sha: str  # Of the blob.
    updated_at: Timestamp
    author: Account | None
    labels: tuple[Label, ...]
    body: str | None  # None where only a summary was asked for.


class Revision(Struct, frozen=True):
    """What one commit made of one page."""

    commit: str
    blob: str | None  # None for a deletion.
    size: int
    at: Timestamp
    author: Account | None
    committer: Account | None


class Backlink(NamedTuple):
    slug: str
    snippet: str


class TreeEntry(NamedTuple):
    is_page: bool
    path: str
    sha: str
    size: int


class PageFilter(Struct, frozen=True, kw_only=True):
    path: str = ""
    recursive: bool = True
    labels: tuple[str, ...] = ()
    without_labels: tuple[str, ...] = ()


class Obstacle(StrEnum):
    SOURCE_STALE = "has changed since that sha"
    DESTINATION_EXISTS = "would replace another page"
    PREFIX_COLLISION = "would make one name both a page and a directory"


class BlockedMove(NamedTuple):
    source: str
    destination: str
    obstacle: Obstacle
    current_sha: str
    conflicts_with: str | None = None

    @property
    def message(self) -> str:
        return f"Cannot move {self.source} to {self.destination}: it {self.obstacle}"


class StalePage(Conflict):
    def __init__(self, repo: Repo, slug: str, current: Page | None) -> None:
        super().__init__(f"{slug} {Obstacle.SOURCE_STALE if current else 'does not exist'}")
        self.repo, self.current = repo, current


class PageCollision(Conflict):
    def __init__(self, slug: str, other: str) -> None:
        super().__init__(f"{slug} and {other} cannot both exist: a page cannot be a directory too")


class MoveConflict(Conflict):
    def __init__(self, blocked: list[BlockedMove]) -> None:
        super().__init__(blocked[0].message)
        self.blocked = blocked


def check_size(slug: str, content: bytes) -> bytes:
    if len(content) > MAX_PAGE_BYTES:
        raise TooLarge(f"{slug} is too large: a page may have at most {MAX_PAGE_BYTES >> 20} MiB")
    return content
