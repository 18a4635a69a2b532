"""Keeping pull requests in step with their branches.

Git is the truth. This runs around every write and before every read of a pull request, so a crash
between a Git write and its database write heals by itself.
"""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from reference_server.domain.accounts import Account
from reference_server.domain.errors import found
from reference_server.domain.git.objects import BRANCHES, RefUpdate
from reference_server.domain.pulls import Proposal, Pull
from reference_server.domain.repos import Repo
from reference_server.domain.times import now
from reference_server.services.context import Context
from reference_server.services.issues import closing, issue_log
from reference_server.services.issues.closing import Landed
from reference_server.storage.git import GitRepository
from reference_server.storage.transaction import Transaction


def catch_up(ctx: Context, repo: Repo, git: GitRepository, pusher: Account | None = None) -> None:
    """`pusher` moved the refs. When that is unknown, the pull request's author is named."""
    if not _behind(ctx, repo, git):
        return
    with git.locked():
        for proposal in _behind(ctx, repo, git):
            # The ref moves first: only an open pull request is ever looked at again.
            served = git.refs().get(proposal.pull_ref)
            updated = _follow(git, proposal, pusher)
            if served != updated.head_sha:
                git.update_refs([RefUpdate(proposal.pull_ref, served, updated.head_sha)])
            with ctx.store.reading() as tx:
                issue = found(tx.issues.get(repo, proposal.number))
                actor = tx.accounts.get(updated.merged_by_id or 0) or pusher or issue.author
            as_actor = replace(ctx, actor=actor)
            # Before the merge is recorded, so that after a crash this is done again.
            if updated.merge_commit_sha and updated.base_ref == repo.default_branch:
                closing.close_named(as_actor, repo, [Landed(issue.body or "", pull_id=issue.id)])
            with ctx.store.writing() as tx:
                _record(tx, as_actor, git, found(tx.pulls.get(repo, proposal.number)), updated)


def catch_up_all(ctx: Context, repos: Sequence[Repo]) -> None:
    """One query in all, unless some repository is behind."""
    with ctx.store.reading() as tx:
        unsettled = tx.pulls.unsettled(repos)
    for repo in repos:
        if _stale(unsettled[repo.id], git := ctx.store.git.open(repo.id)):
            catch_up(ctx, repo, git)


def _behind(ctx: Context, repo: Repo, git: GitRepository) -> list[Proposal]:
    with ctx.store.reading() as tx:
        proposals = tx.pulls.unsettled([repo])[repo.id]
    return _stale(proposals, git)


def _stale(proposals: list[Proposal], git: GitRepository) -> list[Proposal]:
    refs = git.refs() if proposals else {}
    return [it for it in proposals if it.merge_commit_sha or not _agrees(it, refs)]


def _agrees(it: Proposal, refs: Mapping[str, str]) -> bool:
    names = (BRANCHES + it.head_ref, it.pull_ref, BRANCHES + it.base_ref)
    return [refs.get(name) for name in names] == [it.head_sha, it.head_sha, it.base_sha]


def _follow(git: GitRepository, it: Proposal, pusher: Account | None) -> Proposal:
    """The proposal as Git now has it. Once merged, it keeps the base that it was merged into."""
    head, base = git.branch(it.head_ref), git.branch(it.base_ref)
    merge = it.merge_commit_sha
    if merge and base and git.type_of(merge) and git.is_ancestor(merge, base):
        return it
    it = replace(it, head_sha=head or it.head_sha, merge_commit_sha=None, merged_by_id=None)
    if base is None or base == it.base_sha:
        return it
    if git.is_ancestor(it.head_sha, base) and not git.is_ancestor(it.head_sha, it.base_sha):
        return replace(it, merge_commit_sha=base, merged_by_id=pusher.id if pusher else None)
    return replace(it, base_sha=base)


def _record(tx: Transaction, ctx: Context, git: GitRepository, pull: Pull, it: Proposal) -> None:
    issue = pull.issue
    closed = replace(issue, state="closed", closed_at=now(), closed_by=ctx.user)
    if it.merge_commit_sha:
        tx.events.add(issue, "merged", ctx.user, {"commit_id": it.merge_commit_sha})
        issue = issue_log.record_change(tx, ctx, issue, replace(closed, merged_at=closed.closed_at))
    elif not (git.branch(it.head_ref) and git.branch(it.base_ref)):
        issue = issue_log.record_change(tx, ctx, issue, closed)
    elif it.head_sha != pull.proposal.head_sha:
        tx.issues.touch(issue.id, now())
    tx.pulls.save(issue, it)
