"""Issues and what hangs from them. A memory is an issue; so is half of a pull request."""

from typing import Literal

from msgspec import Struct

from reference_server.domain.accounts import Account
from reference_server.domain.node_ids import Identified, Node, node_id
from reference_server.domain.repos import Repo
from reference_server.domain.times import Timestamp

State = Literal["open", "closed"]
StateReason = Literal["completed", "not_planned", "duplicate", "reopened"]
LockReason = Literal["off-topic", "too heated", "resolved", "spam"]
MilestoneSort = Literal["due_on", "completeness"]


class Label(Identified, frozen=True):
    node = Node.LABEL
    repo_id: int
    name: str
    color: str
    description: str | None
    created_at: Timestamp
    open_issues: int
    closed_issues: int


class Milestone(Identified, frozen=True):
    node = Node.MILESTONE
    repo_id: int
    number: int
    title: str
    description: str | None
    state: State
    due_on: Timestamp | None
    created_at: Timestamp
    updated_at: Timestamp
    closed_at: Timestamp | None
    open_issues: int
    closed_issues: int
    creator: Account


class Issue(Struct, frozen=True, kw_only=True):
    id: int
    repo: Repo
    number: int
    title: str
    body: str | None
    author: Account
    author_association: str
    created_at: Timestamp
    updated_at: Timestamp
    is_pull: bool = False
    state: State = "open"
    state_reason: StateReason | None = None
    closed_at: Timestamp | None = None
    closed_by: Account | None = None
    merged_at: Timestamp | None = None
    locked: bool = False
    lock_reason: LockReason | None = None
    labels: tuple[Label, ...] = ()
    assignees: tuple[Account, ...] = ()
    milestone: Milestone | None = None
    comments: int = 0

    @property
    def node_id(self) -> str:
        return node_id(Node.PULL_REQUEST if self.is_pull else Node.ISSUE, self.id)


class Comment(Identified, frozen=True):
    node = Node.COMMENT
    repo_id: int
    issue_id: int
    issue_number: int
    in_reply_to: int | None
    created_at: Timestamp
    updated_at: Timestamp
    body: str
    author_association: str
    author: Account
    pinned_at: Timestamp | None
    pinned_by: Account | None


class Snapshot(Struct, frozen=True):
    """All that can be edited in an issue, as it stood after one change."""

    title: str
    body: str | None
    state: State
    state_reason: StateReason | None
    locked: bool
    labels: list[str]
    assignees: list[str]
    milestone: str | None

    @classmethod
    def of(cls, issue: Issue) -> "Snapshot":
        return cls(
            issue.title,
            issue.body,
            issue.state,
            issue.state_reason,
            issue.locked,
            [label.name for label in issue.labels],
            [user.login for user in issue.assignees],
            issue.milestone.title if issue.milestone else None,
        )


class CommentSnapshot(Struct, frozen=True):
    id: int
    author: str
    created_at: Timestamp
    in_reply_to: int | None
    body: str


Action = Literal["opened", "edited", "commented", "comment_edited", "comment_deleted"]


class Revision(Struct, frozen=True):
    """One change, with the whole of what it changed: the issue, or one of its comments."""

    id: int
    issue_number: int
    is_pull: bool
    action: Action
    at: Timestamp
    actor: Account
    issue: Snapshot | None
    comment: CommentSnapshot | None
