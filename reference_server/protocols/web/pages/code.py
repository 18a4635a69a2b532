"""Files, commits and comparisons."""

from contextlib import suppress

from flask import Response

from reference_server.domain.errors import NotFound
from reference_server.domain.git.lines import is_text
from reference_server.domain.git.objects import BRANCHES
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import RepoName
from reference_server.protocols.web.paging import window
from reference_server.protocols.web.replies import page, plain
from reference_server.protocols.web.routes import web
from reference_server.protocols.web.session import viewer
from reference_server.services.git import commits, contents, refs
from reference_server.services.pulls import pulls

_MAX_REVISION_SEGMENTS = 32


@web.get("/<home:ref>/tree")
def code(ref: RepoName) -> Response:
    repo, branches = refs.starting_with(viewer(), ref, BRANCHES, Window(0, 1))
    if not branches.total:
        return page("no_files.html", title="Files", repo=repo)
    with suppress(NotFound):
        return files(ref, repo.default_branch)
    return files(ref, branches.items[0].name.removeprefix(BRANCHES))


@web.get("/<home:ref>/tree/<path:target>")
@web.get("/<home:ref>/blob/<path:target>")
@web.get("/<home:ref>/raw/<path:target>", defaults={"raw": True})
def files(ref: RepoName, target: str, raw: bool = False) -> Response:
    found = _find(ref, target.removesuffix("/"))
    if raw:
        return plain(found.content)
    _, branches = refs.starting_with(viewer(), ref, BRANCHES, window())
    return page(
        "files.html",
        title=found.item.path or "Files",
        repo=found.repo,
        found=found,
        text=found.content.decode(errors="replace") if is_text(found.content) else None,
        branches=Paged([it.name.removeprefix(BRANCHES) for it in branches.items], branches.total),
    )


@web.get("/<home:ref>/commits/<path:revision>")
def history(ref: RepoName, revision: str) -> Response:
    repo, found = commits.find(viewer(), ref, commits.CommitFilter(start=revision), window())
    return page("changes.html", title=f"Commits of {revision}", repo=repo, commits=found, files=[])


@web.get("/<home:ref>/commit/<revision>")
def commit(ref: RepoName, revision: str) -> Response:
    repo, it, changed = commits.get(viewer(), ref, revision)
    subject = it.commit.message.partition("\n")[0]
    return page("commit.html", title=subject, repo=repo, commit=it.commit, files=changed)


@web.get("/<home:ref>/compare/<path:spec>")
def compare(ref: RepoName, spec: str) -> Response:
    name, _, ending = spec.rpartition(".")
    as_text = ending in ("diff", "patch")
    repo, found = commits.compare(viewer(), ref, name if as_text else spec, window())
    if as_text:
        return plain(b"".join(file.unified() for file in found.files))
    return page("changes.html", title=spec, repo=repo, commits=found.ahead, files=found.files)


@web.get("/<home:ref>/pull/<int:number>/files")
def pull_files(ref: RepoName, number: int) -> Response:
    ctx = viewer()
    pull = pulls.get(ctx, ref, number)
    return page(
        "changes.html",
        title=f"Changes of #{number}",
        repo=pull.issue.repo,
        commits=pulls.own_commits(ctx, pull, window()),
        files=pulls.changed_files(ctx, pull),
    )


def _find(ref: RepoName, target: str) -> contents.Found:
    """A branch's name may hold slashes, so only trying tells where the path starts."""
    segments = target.split("/")
    for cut in range(1, min(len(segments), _MAX_REVISION_SEGMENTS) + 1):
        with suppress(NotFound):
            return contents.get(viewer(), ref, "/".join(segments[:cut]), "/".join(segments[cut:]))
    raise NotFound
