"""The entries of an issue's timeline."""

from typing import Any

from msgspec import Struct

from reference_server.domain.accounts import Account
from reference_server.domain.issues.issues import Comment, Issue
from reference_server.domain.node_ids import Identified, Node
from reference_server.domain.repos import Repo
from reference_server.domain.times import Timestamp
from reference_server.domain.wiki.pages import Page


class Source(Struct, frozen=True):
    """A piece of text that can mention issues: an issue's body, a comment, a wiki page."""

    repo_id: int
    kind: str  # "issue" and "comment" are keyed by id; any other kind, as its owner likes.
    key: str


class Event(Identified, frozen=True):
    """One entry in an issue's timeline. `kind` and `details` use GitHub's names."""

    node = Node.EVENT
    issue_id: int
    kind: str
    created_at: Timestamp
    actor: Account
    details: dict[str, Any]
    assignee: Account | None
    comment: Comment | None  # The comment that was made, or that made the mention.
    source: Source | None
    source_repo: Repo | None
    source_issue: Issue | None
    source_page: Page | None
