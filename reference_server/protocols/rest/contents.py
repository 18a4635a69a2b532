"""Files and the readme."""

from flask import Response, request

from reference_server.domain.errors import NotFound
from reference_server.domain.repos.repos import RepoRef
from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.render.git import GitRenderer
from reference_server.protocols.rest.replies import RAW, raw, reply
from reference_server.protocols.rest.requests import accepts, body
from reference_server.protocols.rest.routes import api
from reference_server.services.git import contents


@api.get("/repos/<repo:ref>/contents/")
@api.get("/repos/<repo:ref>/contents/<path:path>")
def get_content(ref: RepoRef, path: str = "") -> Response:
    return _found(contents.get(context(), ref, request.args.get("ref"), path.removesuffix("/")))


@api.get("/repos/<repo:ref>/readme")
@api.get("/repos/<repo:ref>/readme/<path:directory>")
def get_readme(ref: RepoRef, directory: str = "") -> Response:
    return _found(contents.readme(context(), ref, request.args.get("ref"), directory.strip("/")))


@api.get("/repos/<repo:ref>/raw/<path:path>")
def download_file(ref: RepoRef, path: str) -> Response:
    """Where `download_url` leads."""
    file = contents.get(context(), ref, request.args.get("ref"), path)
    if file.item.entry.mode.object_type != "blob":
        raise NotFound
    return raw(file.content, RAW)


@api.put("/repos/<repo:ref>/contents/<path:path>")
def write_file(ref: RepoRef, path: str) -> Response:
    return _written(contents.write(context(), ref, path, body(contents.FileWrite, "Content")))


@api.delete("/repos/<repo:ref>/contents/<path:path>")
def delete_file(ref: RepoRef, path: str) -> Response:
    return _written(contents.delete(context(), ref, path, body(contents.FileChange, "Content")))


def _found(it: contents.Found) -> Response:
    if accepts("raw") and it.item.entry.mode.object_type == "blob":
        return raw(it.content, RAW)
    return reply(GitRenderer(site(), it.repo).content(it))


def _written(it: contents.Written) -> Response:
    render = GitRenderer(site(), it.repo)
    content = it.item and render.item(it.item, it.branch)
    status = 201 if it.created else 200
    return reply({"content": content, "commit": render.commit_object(it.commit)}, status)
