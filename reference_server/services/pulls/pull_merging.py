"""Merging a pull request into its base."""

from msgspec import Struct
from msgspec.structs import replace

from reference_server.domain.errors import Conflict
from reference_server.domain.git.objects import BRANCHES, MergeConflict, RefUpdate
from reference_server.domain.inputs import Line, Name, Text
from reference_server.domain.pulls import MergeMethod, NotMergeable, Pull
from reference_server.domain.repos import RepoRef
from reference_server.services.context import Context
from reference_server.services.git import code
from reference_server.services.git.authorship import signature
from reference_server.services.pulls import pulls
from reference_server.storage.git import GitRepository


class MergeRequest(Struct):
    merge_method: MergeMethod | None = None
    sha: Name | None = None  # The head that the caller reviewed.
    commit_title: Line | None = None
    commit_message: Text | None = None


def merge(ctx: Context, ref: RepoRef, number: int, request: MergeRequest) -> Pull:
    with code.writing(ctx, ref) as (repo, git):
        pull = pulls.load(ctx, repo, number)
        it = pull.proposal
        if pull.issue.state == "closed" or it.draft:
            why = "merged" if pull.issue.merged_at else "a draft" if it.draft else "closed"
            raise NotMergeable(f"Pull Request is not mergeable: it is {why}")
        if request.sha and request.sha.lower() != it.head_sha:
            raise Conflict("Head branch was modified. Review and try the merge again.")
        try:
            sha = _stage(ctx, git, pull, request)
        except MergeConflict as conflict:
            raise NotMergeable(f"Pull Request is not mergeable. {conflict}") from conflict
        # The intent goes first. `pull_tracking` completes or drops it, by what Git then shows.
        with ctx.store.writing() as tx:
            tx.pulls.save(pull.issue, replace(it, merge_commit_sha=sha, merged_by_id=ctx.user.id))
        git.update_refs([RefUpdate(BRANCHES + it.base_ref, it.base_sha, sha)])
    return pulls.load(ctx, repo, number)


def _stage(ctx: Context, git: GitRepository, pull: Pull, request: MergeRequest) -> str:
    issue, it, merger = pull.issue, pull.proposal, signature(ctx.user)
    if git.merge_base(it.base_sha, it.head_sha) in (None, it.head_sha):
        raise NotMergeable("Pull Request is not mergeable: it has no commits on top of its base")
    if request.merge_method == "rebase":
        return git.stage_rebase(it.head_sha, it.base_sha, merger)
    if request.merge_method == "squash":
        parents, author = [it.base_sha], signature(issue.author)
        title = f"{issue.title} (#{issue.number})"
        squashed = git.commits_between(it.base_sha, it.head_sha)
        text = "\n\n".join(f"* {commit.message.strip()}" for commit in squashed)
    else:
        parents, author = [it.base_sha, it.head_sha], merger
        title = f"Merge pull request #{issue.number} from {issue.repo.owner.login}/{it.head_ref}"
        text = issue.title
    if request.commit_message is not None:
        text = request.commit_message
    message = f"{request.commit_title or title}\n\n{text}".strip()
    tree = git.stage_merge(it.base_sha, it.head_sha)
    return git.stage_commit(tree, parents, message, author, merger).sha
