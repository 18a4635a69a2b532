"""What Git knows about things that `loaders` found. None of it reads the database."""

from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct

from reference_server.domain.git.objects import BRANCHES, TAGS, Commit
from reference_server.domain.git.patch import FileDiff
from reference_server.domain.issues.issues import Issue
from reference_server.domain.pulls import Pull, PullDetails
from reference_server.domain.repos import Repo
from reference_server.services.context import Context
from reference_server.services.pulls import pulls


class Ref(Struct, frozen=True):
    repo: Repo
    prefix: str
    name: str
    sha: str


@dataclass(frozen=True)
class ProposedChange:
    """A pull request. What takes work to know is worked out when first asked for."""

    ctx: Context
    pull: Pull

    @property
    def issue(self) -> Issue:
        return self.pull.issue

    @property
    def id(self) -> int:
        return self.issue.id

    @cached_property
    def details(self) -> PullDetails:
        return pulls.details(self.ctx, self.pull)

    @cached_property
    def files(self) -> list[FileDiff]:
        return pulls.changed_files(self.ctx, self.pull)

    @cached_property
    def commits(self) -> list[Commit]:
        git, it = self.ctx.store.git.open(self.issue.repo.id), self.pull.proposal
        return git.commits_between(it.base_sha, it.head_sha)


def ref(ctx: Context, repo: Repo, name: str) -> Ref | None:
    """A branch or a tag, by its whole name or its short one."""
    refs = ctx.store.git.open(repo.id).refs()
    for prefix in (BRANCHES, TAGS):
        short = name.removeprefix(prefix)
        if sha := refs.get(prefix + short):
            return Ref(repo, prefix, short, sha)
    return None


def commit(ctx: Context, repo: Repo, sha: str | None) -> Commit | None:
    git = ctx.store.git.open(repo.id)
    target = sha and git.type_of(sha) and git.peel(sha)
    return git.commit(target) if target and git.type_of(target) == "commit" else None


def is_empty(ctx: Context, repo: Repo) -> bool:
    return not ctx.store.git.open(repo.id).refs()
