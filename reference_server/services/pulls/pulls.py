"""Opening, reading and editing pull requests."""

from collections.abc import Callable

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from reference_server.domain.errors import Invalid, found
from reference_server.domain.git.objects import MergeConflict
from reference_server.domain.git.patch import FileDiff, mailed
from reference_server.domain.inputs import Line, Name, Text, given
from reference_server.domain.issues.analysis import analyze
from reference_server.domain.issues.issues import Issue, State
from reference_server.domain.paging import EVERYTHING, Paged, Window
from reference_server.domain.pulls import Proposal, Pull, PullDetails, PullFilter
from reference_server.domain.repos import Level, Repo, RepoRef
from reference_server.services.context import Context
from reference_server.services.git import code, commits
from reference_server.services.git.authorship import signature
from reference_server.services.git.code import Code
from reference_server.services.git.commits import Authored
from reference_server.services.issues import issue_log, issues
from reference_server.services.pulls import pull_tracking
from reference_server.storage.git import GitRepository


class NewPull(Struct):
    title: Line
    head: Line
    base: Name
    body: Text | None = None
    draft: bool = False


class PullChanges(Struct):
    title: Line | UnsetType = UNSET
    body: Text | UnsetType | None = UNSET
    state: State | UnsetType = UNSET
    base: Name | UnsetType = UNSET
    draft: bool | UnsetType = UNSET


def get(ctx: Context, ref: RepoRef, number: int, needs: Level = Level.READ) -> Pull:
    return load(ctx, _current(ctx, ref, needs), number)


def load(ctx: Context, repo: Repo, number: int) -> Pull:
    """For a repository that is already authorized and caught up."""
    with ctx.store.reading() as tx:
        return found(tx.pulls.get(repo, number))


def find(ctx: Context, ref: RepoRef, wanted: PullFilter, window: Window) -> Paged[Pull]:
    repo = _current(ctx, ref, Level.READ)
    wanted = replace(wanted, head=wanted.head and code.own_branch(repo, wanted.head))
    with ctx.store.reading() as tx:
        return tx.pulls.matching(repo, wanted, window)


def create(ctx: Context, ref: RepoRef, draft: NewPull) -> Pull:
    text = analyze(draft.title, draft.body, ctx.host)
    with code.locked(ctx, ref) as source:
        repo, git = source
        proposal = _propose(ctx, source, code.own_branch(repo, draft.head), draft.base)
        with ctx.store.writing() as tx:
            new = issues.NewIssue(title=draft.title, body=draft.body)
            issue = issues.add(tx, ctx, repo, new, text, is_pull=True)
            tx.pulls.add(issue, replace(proposal, draft=draft.draft))
        pull_tracking.catch_up(ctx, repo, git)
        return load(ctx, repo, issue.number)


def edit(
    ctx: Context,
    ref: RepoRef,
    number: int,
    changes: PullChanges,
    links: issues.IssueChanges | None = None,
) -> Pull:
    """`links` changes the labels, assignees or milestone in the same transaction."""
    shared = replace(
        links or issues.IssueChanges(), title=changes.title, body=changes.body, state=changes.state
    )
    with code.locked(ctx, ref) as source:
        pull = load(ctx, source.repo, number)
        was, state = pull.issue.state, given(changes.state, pull.issue.state)
        proposal, base = pull.proposal, given(changes.base, pull.proposal.base_ref)
        if base != proposal.base_ref and was == state == "closed":
            raise Invalid("PullRequest", "base", "cannot change on a closed pull request")
        if (
            base != proposal.base_ref or (was, state) == ("closed", "open")
        ) and not pull.issue.merged_at:
            proposal = _propose(ctx, source, proposal.head_ref, base)
        proposal = replace(proposal, draft=given(changes.draft, pull.proposal.draft))
        with issues.editing(ctx, source.repo.id, number, shared) as (tx, before, text):
            after = issues.apply(tx, ctx, before, shared)
            tx.pulls.save(issue_log.record_change(tx, ctx, before, after, text), proposal)
        pull_tracking.catch_up(ctx, *source)
        return load(ctx, source.repo, number)


def edit_issue_or_pull(
    ctx: Context, ref: RepoRef, number: int, changes: issues.IssueChanges
) -> Issue:
    """A pull request is reopened only if its branches still allow it, whichever route asks."""
    if changes.state == "open" and issues.get(ctx, ref, number).is_pull:
        own = PullChanges(changes.title, changes.body, changes.state)
        return edit(ctx, ref, number, own, changes).issue
    return issues.edit(ctx, ref, number, changes)


def details(ctx: Context, pull: Pull) -> PullDetails:
    git, it, files = _git(ctx, pull), pull.proposal, changed_files(ctx, pull)
    mergeable = rebaseable = None
    if pull.issue.state == "open":
        anyone = signature(pull.issue.author)
        mergeable = _is_clean(lambda: git.stage_merge(it.base_sha, it.head_sha))
        rebaseable = _is_clean(lambda: git.stage_rebase(it.head_sha, it.base_sha, anyone))
    return PullDetails(
        commits=len(git.commits_between(it.base_sha, it.head_sha)),
        additions=sum(file.additions for file in files),
        deletions=sum(file.deletions for file in files),
        changed_files=len(files),
        mergeable=mergeable,
        rebaseable=rebaseable,
    )


def changed_files(ctx: Context, pull: Pull) -> list[FileDiff]:
    git, it = _git(ctx, pull), pull.proposal
    return git.diff(git.merge_base(it.base_sha, it.head_sha), it.head_sha)


def as_mailbox(ctx: Context, pull: Pull) -> bytes:
    """One patch for each commit, oldest first. Like `git format-patch`, it omits merges."""
    git, it = _git(ctx, pull), pull.proposal
    plain = [c for c in git.commits_between(it.base_sha, it.head_sha) if len(c.parents) < 2]
    return b"".join(mailed(c, git.diff(next(iter(c.parents), None), c.sha)) for c in plain)


def own_commits(ctx: Context, pull: Pull, window: Window) -> Paged[Authored]:
    ahead = _git(ctx, pull).commits_between(pull.proposal.base_sha, pull.proposal.head_sha)
    return commits.authored_page(ctx, ahead, window)


def _current(ctx: Context, ref: RepoRef, needs: Level) -> Repo:
    repo, git = code.read(ctx, ref, needs)
    pull_tracking.catch_up(ctx, repo, git)
    return repo


def _git(ctx: Context, pull: Pull) -> GitRepository:
    return ctx.store.git.open(pull.issue.repo.id)


def _propose(ctx: Context, source: Code, head: str, base: str) -> Proposal:
    """Hold the repository's lock: a pull request is opened only under it."""
    repo, git = source
    head_sha, base_sha = git.branch(head), git.branch(base)
    if head_sha is None or base_sha is None:
        field = "base" if head_sha else "head"
        raise Invalid("PullRequest", field, "is not a branch of this repository")
    fork = git.merge_base(base_sha, head_sha)
    if fork is None:
        raise Invalid("PullRequest", "head", f"has no history in common with {base}", "custom")
    if fork == head_sha:
        raise Invalid("PullRequest", "head", f"has no commits that {base} lacks", "custom")
    with ctx.store.reading() as tx:
        rivals = tx.pulls.matching(repo, PullFilter(state="open", head=head, base=base), EVERYTHING)
    if rivals.items:
        raise Invalid("PullRequest", "head", "has a pull request that already exists", "custom")
    return Proposal(0, head, head_sha, base, base_sha, draft=False)


def _is_clean(trial: Callable[[], str]) -> bool:
    try:
        trial()
    except MergeConflict:
        return False
    return True
