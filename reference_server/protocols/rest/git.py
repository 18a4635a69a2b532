"""Files, commits, comparisons, refs and Git's own objects."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from flask import Response, request

from reference_server.domain.errors import NotFound
from reference_server.domain.git.objects import BRANCHES, TAGS
from reference_server.domain.git.patch import FileDiff
from reference_server.domain.paging import EVERYTHING, Paged, Window
from reference_server.domain.repos import Repo, RepoRef
from reference_server.protocols.caller import Site
from reference_server.protocols.rest.render.git import GitRenderer
from reference_server.protocols.rest.replies import RAW, Json, links, raw, reply
from reference_server.protocols.rest.requests import accepts, flag, moment, parameter, window
from reference_server.protocols.rest.routes import REPO, Routes, api
from reference_server.services.context import Context
from reference_server.services.git import commits, contents, refs

T = TypeVar("T")

_UNPAGED_COMPARISON = Window(0, 250)


def diff_reply(files: Iterable[FileDiff]) -> Response:
    diff = b"".join(file.unified() for file in files)
    return raw(diff, "application/vnd.github.diff; charset=utf-8")


def _as(render: Callable[[GitRenderer, T], object]) -> Callable[[Site, Repo, T], object]:
    return lambda site, repo, it: render(GitRenderer(site, repo), it)


def _found(site: Site, it: contents.Found) -> object:
    if accepts("raw") and it.item.entry.mode.object_type == "blob":
        return raw(it.content, RAW)
    return GitRenderer(site, it.repo).content(it)


def _download(_: Site, it: contents.Found) -> Response:
    if it.item.entry.mode.object_type != "blob":
        raise NotFound
    return raw(it.content, RAW)


def _written(site: Site, it: contents.Written) -> Response:
    render = GitRenderer(site, it.repo)
    content = it.item and render.item(it.item, it.branch)
    status = 201 if it.created else 200
    return reply({"content": content, "commit": render.commit_object(it.commit)}, status)


def _commit_filter() -> commits.CommitFilter:
    return commits.CommitFilter(
        start=parameter("sha"),
        path=parameter("path").strip("/"),
        author=parameter("author"),
        committer=parameter("committer"),
        since=moment("since"),
        until=moment("until"),
    )


_revision = partial(parameter, "ref")
_repo = Routes(api, REPO, "Content")
_repo.add("GET /contents/", contents.get, _found, revision=_revision)
_repo.add("GET /contents/<path:path>", contents.get, _found, revision=_revision)
_repo.add("PUT /contents/<path:path>", contents.write, _written)
_repo.add("DELETE /contents/<path:path>", contents.delete, _written)
_repo.add("GET /raw/<path:path>", contents.get, _download, revision=_revision)
_repo.add("GET /readme", contents.readme, _found, revision=_revision)
_repo.add("GET /readme/<path:directory>", contents.readme, _found, revision=_revision)
_repo.add("GET /commits", commits.find, _as(GitRenderer.commit), wanted=_commit_filter)
_repo.add("GET /tags", refs.starting_with, _as(GitRenderer.short_tag), prefix=lambda: TAGS)

_git = Routes(api, f"{REPO}/git", "Reference")
_git.add("GET /commits/<sha>", commits.commit_object, _as(GitRenderer.commit_object))
_git.add("GET /tags/<sha>", commits.tag_object, _as(GitRenderer.tag_object))
_git.add(
    "GET /trees/<path:name>",
    commits.tree,
    _as(GitRenderer.tree),
    recursive=lambda: "recursive" in request.args,  # As on GitHub, even if it is `0`.
)
_git.add("GET /ref/<path:name>", refs.get, _as(GitRenderer.ref))
_git.add("POST /refs", refs.create, _as(GitRenderer.ref), 201)
_git.add("PATCH /refs/<path:name>", refs.move, _as(GitRenderer.ref))
_git.add("DELETE /refs/<path:name>", refs.delete)


@_git.view("GET /matching-refs/", "GET /matching-refs/<path:prefix>")
def list_matching_refs(ctx: Context, site: Site, ref: RepoRef, prefix: str = "") -> list[Json]:
    repo, page = refs.starting_with(ctx, ref, f"refs/{prefix}", EVERYTHING)
    return page.map(GitRenderer(site, repo).ref).items


@_git.view("GET /refs", "GET /refs/", "GET /refs/<path:name>")
def get_or_list_refs(ctx: Context, site: Site, ref: RepoRef, name: str = "") -> object:
    """The older route, where each ref's `url` leads: one ref if it exists, else those it starts."""
    try:
        return _as(GitRenderer.ref)(site, *refs.get(ctx, ref, name))
    except NotFound:
        repo, page = refs.starting_with(ctx, ref, f"refs/{name}", window())
        if not page.total:
            raise
        return page.map(GitRenderer(site, repo).ref)


@_git.view("GET /blobs/<sha>")
def get_blob(ctx: Context, site: Site, ref: RepoRef, sha: str) -> Response | Json:
    repo, data = commits.blob(ctx, ref, sha)
    return raw(data, RAW) if accepts("raw") else GitRenderer(site, repo).blob(sha.lower(), data)


@_repo.view("GET /branches")
def list_branches(ctx: Context, site: Site, ref: RepoRef, window: Window) -> Paged[Json]:
    repo, page = refs.starting_with(ctx, ref, BRANCHES, window)
    return Paged([], 0) if flag("protected") else page.map(GitRenderer(site, repo).short_branch)


@_repo.view("GET /branches/<path:name>")
def get_branch(ctx: Context, site: Site, ref: RepoRef, name: str) -> Json:
    repo, tip = commits.branch_tip(ctx, ref, name)
    return GitRenderer(site, repo).branch(name, tip)


@_repo.view("GET /commits/<path:revision>")
def get_commit(ctx: Context, site: Site, ref: RepoRef, revision: str) -> Response | Json:
    repo, it, files = commits.get(ctx, ref, revision)
    if accepts("diff"):
        return diff_reply(files)
    if accepts("sha"):
        return raw(it.commit.sha.encode(), "application/vnd.github.sha")
    return GitRenderer(site, repo).commit_with_files(it, files)


@_repo.view("GET /compare/<path:spec>")
def compare_commits(ctx: Context, site: Site, ref: RepoRef, spec: str) -> Response:
    paged = "page" in request.args or "per_page" in request.args
    repo, it = commits.compare(ctx, ref, spec, window() if paged else _UNPAGED_COMPARISON)
    if accepts("diff"):
        return diff_reply(it.files)
    headers = links(it.ahead.total) if paged else None
    return reply(GitRenderer(site, repo).comparison(it, spec), headers=headers)
