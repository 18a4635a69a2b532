"""Commits, comparisons and Git's own objects."""

from collections.abc import Iterable

from flask import Response, request

from reference_server.domain.git.patch import FileDiff
from reference_server.domain.paging import Window
from reference_server.domain.repos.repos import RepoRef
from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.render.git import GitRenderer
from reference_server.protocols.rest.replies import RAW, links, listing, raw, reply
from reference_server.protocols.rest.requests import accepts, moment, window
from reference_server.protocols.rest.routes import api
from reference_server.services.git import commits

_UNPAGED_COMPARISON = Window(0, 250)


def diff_reply(files: Iterable[FileDiff]) -> Response:
    diff = b"".join(file.unified() for file in files)
    return raw(diff, "application/vnd.github.diff; charset=utf-8")


@api.get("/repos/<repo:ref>/commits")
def list_commits(ref: RepoRef) -> Response:
    wanted = commits.CommitFilter(
        start=request.args.get("sha"),
        path=request.args.get("path", "").strip("/"),
        author=request.args.get("author"),
        committer=request.args.get("committer"),
        since=moment("since"),
        until=moment("until"),
    )
    repo, page = commits.find(context(), ref, wanted, window())
    return listing(page, GitRenderer(site(), repo).commit)


@api.get("/repos/<repo:ref>/commits/<path:revision>")
def get_commit(ref: RepoRef, revision: str) -> Response:
    repo, found, files = commits.get(context(), ref, revision)
    if accepts("diff"):
        return diff_reply(files)
    if accepts("sha"):
        return raw(found.commit.sha.encode(), "application/vnd.github.sha")
    return reply(GitRenderer(site(), repo).commit_with_files(found, files))


@api.get("/repos/<repo:ref>/compare/<path:spec>")
def compare_commits(ref: RepoRef, spec: str) -> Response:
    base, dots, head = spec.rpartition("...")
    paged = "page" in request.args or "per_page" in request.args
    repo, found = commits.compare(
        context(), ref, base if dots else "HEAD", head, window() if paged else _UNPAGED_COMPARISON
    )
    if accepts("diff"):
        return diff_reply(found.files)
    headers = links(found.ahead.total) if paged else None
    return reply(GitRenderer(site(), repo).comparison(found, spec), headers=headers)


@api.get("/repos/<repo:ref>/git/commits/<sha>")
def get_commit_object(ref: RepoRef, sha: str) -> Response:
    repo, commit = commits.commit_object(context(), ref, sha)
    return reply(GitRenderer(site(), repo).commit_object(commit))


@api.get("/repos/<repo:ref>/git/tags/<sha>")
def get_tag_object(ref: RepoRef, sha: str) -> Response:
    repo, tag = commits.tag_object(context(), ref, sha)
    return reply(GitRenderer(site(), repo).tag_object(tag))


@api.get("/repos/<repo:ref>/git/blobs/<sha>")
def get_blob(ref: RepoRef, sha: str) -> Response:
    repo, content = commits.blob(context(), ref, sha)
    if accepts("raw"):
        return raw(content, RAW)
    return reply(GitRenderer(site(), repo).blob(sha.lower(), content))


@api.get("/repos/<repo:ref>/git/trees/<path:name>")
def get_tree(ref: RepoRef, name: str) -> Response:
    # As on GitHub, any value means recursive, even `0`.
    repo, found = commits.tree(context(), ref, name, recursive="recursive" in request.args)
    return reply(GitRenderer(site(), repo).tree(found))
