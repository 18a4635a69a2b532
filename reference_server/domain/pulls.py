"""Pull requests and their reviews. The title, body, labels and comments are the issue's."""

from typing import Literal

from msgspec import Struct

from reference_server.domain.accounts import Account
from reference_server.domain.errors import Refusal
from reference_server.domain.git.objects import PULLS
from reference_server.domain.issues.issues import Issue, State
from reference_server.domain.node_ids import Identified, Node
from reference_server.domain.times import Timestamp

PullSort = Literal["created", "updated", "popularity", "long-running"]
MergeMethod = Literal["merge", "squash", "rebase"]
ReviewState = Literal["PENDING", "APPROVED", "CHANGES_REQUESTED", "COMMENTED"]


class Proposal(Struct, frozen=True):
    """The Git half of a pull request. Its commit ids follow the branches while it is open."""

    number: int
    head_ref: str
    head_sha: str
    base_ref: str
    base_sha: str
    draft: bool
    # These two are set just before the base moves, so that a crash cannot hide a merge.
    merge_commit_sha: str | None = None
    merged_by_id: int | None = None

    @property
    def pull_ref(self) -> str:
        return f"{PULLS}{self.number}/head"


class Pull(Struct, frozen=True):
    issue: Issue
    proposal: Proposal
    merged_by: Account | None


class PullFilter(Struct, frozen=True, kw_only=True):
    state: State | None = None
    head: str | None = None
    base: str | None = None
    sort: PullSort = "created"
    descending: bool = True


class PullDetails(Struct, frozen=True):
    """What takes work in Git to know. A closed pull request is neither mergeable nor not."""

    commits: int
    additions: int
    deletions: int
    changed_files: int
    mergeable: bool | None
    rebaseable: bool | None


class Review(Identified, frozen=True):
    node = Node.REVIEW
    state: ReviewState
    commit_sha: str
    submitted_at: Timestamp | None
    body: str
    author_association: str
    author: Account


class NotMergeable(Refusal):
    """The pull request is closed, a draft or in conflict."""
