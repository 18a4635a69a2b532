"""Collaborators, assignable users, and invitations to repositories."""

from functools import partial

from flask import Response, request
from msgspec import Struct

from reference_server.domain.errors import NotFound
from reference_server.domain.inputs import Name
from reference_server.domain.repos.levels import Level, parse_grant
from reference_server.domain.repos.repos import RepoRef
from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.render import accounts
from reference_server.protocols.rest.render import sharing as render
from reference_server.protocols.rest.replies import created, listing, no_content, reply
from reference_server.protocols.rest.requests import body, choice, window
from reference_server.protocols.rest.routes import api
from reference_server.services.repos import collaborators


class _Grant(Struct):
    permission: Name = "read"


class _InvitationChanges(Struct):
    permissions: Name | None = None


def sent_level() -> Level:
    """The level that a request grants: read, unless it says otherwise."""
    return parse_grant(body(_Grant, "Repository").permission, "Repository")


@api.get("/repos/<repo:ref>/collaborators")
def list_collaborators(ref: RepoRef) -> Response:
    affiliation = choice("affiliation", ("all", "direct", "outside"), "all")
    at_least = parse_grant(request.args.get("permission") or "read", "Request")
    repo, page = collaborators.in_repo(context(), ref, affiliation, at_least, window())
    return listing(page, partial(render.collaborator, site(), repo))


@api.get("/repos/<repo:ref>/collaborators/<login>", defaults={"needs": Level.WRITE})
@api.get("/repos/<repo:ref>/assignees/<login>", defaults={"needs": Level.READ})
def check_grant(ref: RepoRef, login: str, needs: Level) -> Response:
    _, _, level = collaborators.grant_of(context(), ref, login, needs)
    if not level:
        raise NotFound
    return no_content()


@api.get("/repos/<repo:ref>/collaborators/<login>/permission")
def get_permission(ref: RepoRef, login: str) -> Response:
    repo, user, level = collaborators.grant_of(context(), ref, login, Level.WRITE)
    return reply(render.permission(site(), user, level if repo.private else level or Level.READ))


@api.put("/repos/<repo:ref>/collaborators/<login>")
def put_collaborator(ref: RepoRef, login: str) -> Response:
    invitation = collaborators.put(context(), ref, login, sent_level())
    return created(render.invitation(site(), invitation)) if invitation else no_content()


@api.delete("/repos/<repo:ref>/collaborators/<login>")
def remove_collaborator(ref: RepoRef, login: str) -> Response:
    collaborators.remove(context(), ref, login)
    return no_content()


@api.get("/repos/<repo:ref>/assignees")
def list_assignable(ref: RepoRef) -> Response:
    page = collaborators.assignable(context(), ref, window())
    return listing(page, partial(accounts.user, site()))


@api.get("/repos/<repo:ref>/invitations")
def list_repo_invitations(ref: RepoRef) -> Response:
    page = collaborators.invitations(context(), ref, window())
    return listing(page, partial(render.invitation, site()))


@api.patch("/repos/<repo:ref>/invitations/<int:key>")
def change_repo_invitation(ref: RepoRef, key: int) -> Response:
    word = body(_InvitationChanges, "Invitation").permissions
    level = None if word is None else parse_grant(word, "Invitation", "permissions")
    invitation = collaborators.change_invitation(context(), ref, key, level)
    return reply(render.invitation(site(), invitation))


@api.delete("/repos/<repo:ref>/invitations/<int:key>")
def cancel_repo_invitation(ref: RepoRef, key: int) -> Response:
    collaborators.cancel_invitation(context(), ref, key)
    return no_content()


@api.get("/user/repository_invitations")
def list_own_repo_invitations() -> Response:
    page = collaborators.own_invitations(context(), window())
    return listing(page, partial(render.invitation, site()))


@api.route("/user/repository_invitations/<int:key>", methods=["PATCH", "DELETE"])
def answer_repo_invitation(key: int) -> Response:
    collaborators.answer_invitation(context(), key, accept=request.method == "PATCH")
    return no_content()
