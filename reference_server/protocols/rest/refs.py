"""Refs, branches and tags."""

from flask import Response

from reference_server.domain.errors import NotFound
from reference_server.domain.git.objects import BRANCHES, TAGS
from reference_server.domain.paging import EVERYTHING, Paged
from reference_server.domain.repos.repos import RepoRef
from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.render.git import GitRenderer
from reference_server.protocols.rest.replies import created, listing, no_content, reply
from reference_server.protocols.rest.requests import body, flag, window
from reference_server.protocols.rest.routes import api
from reference_server.services.git import commits, refs


@api.get("/repos/<repo:ref>/git/ref/<path:name>")
def get_ref(ref: RepoRef, name: str) -> Response:
    repo, found = refs.get(context(), ref, f"refs/{name}")
    return reply(GitRenderer(site(), repo).ref(found))


@api.get("/repos/<repo:ref>/git/matching-refs/")
@api.get("/repos/<repo:ref>/git/matching-refs/<path:prefix>")
def list_matching_refs(ref: RepoRef, prefix: str = "") -> Response:
    repo, page = refs.starting_with(context(), ref, f"refs/{prefix}", EVERYTHING)
    return reply(list(map(GitRenderer(site(), repo).ref, page.items)))


@api.get("/repos/<repo:ref>/git/refs")
@api.get("/repos/<repo:ref>/git/refs/")
@api.get("/repos/<repo:ref>/git/refs/<path:name>")
def get_or_list_refs(ref: RepoRef, name: str = "") -> Response:
    """The older route, where each ref's `url` leads: one ref if it exists, else those it starts."""
    try:
        return get_ref(ref, name)
    except NotFound:
        repo, page = refs.starting_with(context(), ref, f"refs/{name}", window())
        if not page.total:
            raise
        return listing(page, GitRenderer(site(), repo).ref)


@api.post("/repos/<repo:ref>/git/refs")
def create_ref(ref: RepoRef) -> Response:
    repo, made = refs.create(context(), ref, body(refs.NewRef, "Reference"))
    return created(GitRenderer(site(), repo).ref(made))


@api.patch("/repos/<repo:ref>/git/refs/<path:name>")
def move_ref(ref: RepoRef, name: str) -> Response:
    repo, moved = refs.move(context(), ref, f"refs/{name}", body(refs.RefMove, "Reference"))
    return reply(GitRenderer(site(), repo).ref(moved))


@api.delete("/repos/<repo:ref>/git/refs/<path:name>")
def delete_ref(ref: RepoRef, name: str) -> Response:
    refs.delete(context(), ref, f"refs/{name}")
    return no_content()


@api.get("/repos/<repo:ref>/branches")
def list_branches(ref: RepoRef) -> Response:
    repo, page = refs.starting_with(context(), ref, BRANCHES, window())
    if flag("protected"):
        page = Paged([], 0)
    return listing(page, GitRenderer(site(), repo).short_branch)


@api.get("/repos/<repo:ref>/branches/<path:name>")
def get_branch(ref: RepoRef, name: str) -> Response:
    repo, tip = commits.branch_tip(context(), ref, name)
    return reply(GitRenderer(site(), repo).branch(name, tip))


@api.get("/repos/<repo:ref>/tags")
def list_tags(ref: RepoRef) -> Response:
    repo, page = refs.starting_with(context(), ref, TAGS, window())
    return listing(page, GitRenderer(site(), repo).short_tag)
