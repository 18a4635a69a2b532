"""Repositories, their collaborators and their invitations."""

from functools import partial
from typing import Any, cast, get_args

from msgspec import Struct

from reference_server.domain.errors import Invalid
from reference_server.domain.inputs import Name
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import (
    Affiliation,
    Level,
    RepoFilter,
    RepoRef,
    RepoSort,
    parse_grant,
)
from reference_server.protocols.caller import Site, context, site
from reference_server.protocols.rest.render import accounts, sharing
from reference_server.protocols.rest.render import repos as render
from reference_server.protocols.rest.replies import Json
from reference_server.protocols.rest.requests import (
    body,
    choice,
    choice_or_all,
    comma_list,
    descending,
    parameter,
    window,
)
from reference_server.protocols.rest.routes import REPO, Routes, api
from reference_server.services.context import Context
from reference_server.services.orgs import orgs
from reference_server.services.repos import collaborators, repos

_AFFILIATIONS_BY_TYPE: dict[str, tuple[Affiliation, ...]] = {
    "owner": ("owner",),
    "member": ("collaborator", "organization_member"),
}
_PRIVATE = {"public": False, "private": True}


class _Grant(Struct):
    permission: Name = "read"


class _InvitationChanges(Struct):
    permissions: Name | None = None


def sent_level() -> Level:
    """The level that a request grants: read, unless it says otherwise."""
    return parse_grant(body(_Grant, "Repository").permission, "Repository")


def _changed_level() -> Level | None:
    word = body(_InvitationChanges, "Invitation").permissions
    return None if word is None else parse_grant(word, "Invitation", "permissions")


_lists = Routes(api, "", "Repository")
_lists.add("POST /user/repos", repos.create, render.repo, 201)
_lists.add("POST /orgs/<org>/repos", repos.create, render.repo, 201)

_repo = Routes(api, REPO, "Repository")
_repo.add("GET", lambda ctx, ref: ctx.repo(ref), render.repo)
_repo.add("PATCH", repos.edit, render.repo)
_repo.add("DELETE", repos.delete)
_repo.add("POST /transfer", repos.transfer, render.repo, 202)
_repo.add("GET /assignees", collaborators.assignable, accounts.user)
_repo.add("GET /assignees/<login>", collaborators.require_grant, needs=lambda: Level.READ)

_people = Routes(api, f"{REPO}/collaborators")
_people.add("GET /<login>", collaborators.require_grant, needs=lambda: Level.WRITE)
_people.add("DELETE /<login>", collaborators.remove)

_sent = Routes(api, f"{REPO}/invitations")
_sent.add("GET", collaborators.invitations, sharing.invitation)
_sent.add("PATCH /<int:key>", collaborators.reinvite, sharing.invitation, level=_changed_level)
_sent.add("DELETE /<int:key>", collaborators.cancel_invitation)

_received = Routes(api, "/user/repository_invitations")
_received.add("GET", collaborators.own_invitations, sharing.invitation)
_received.add("PATCH /<int:key>", collaborators.answer_invitation, accept=lambda: True)
_received.add("DELETE /<int:key>", collaborators.answer_invitation, accept=lambda: False)


@Routes(api, admit=lambda: context().user).view("GET /user/repos")
def list_own_repos() -> Paged[Json]:
    kind = choice_or_all("type", ("owner", "member", *_PRIVATE))
    named = comma_list("affiliation") or get_args(Affiliation)
    if not set(named) <= set(get_args(Affiliation)):
        raise Invalid("Request", "affiliation", f"must be among {', '.join(get_args(Affiliation))}")
    affiliations = _AFFILIATIONS_BY_TYPE.get(kind, cast("tuple[Affiliation, ...]", tuple(named)))
    visibility = choice_or_all("visibility", tuple(_PRIVATE)) or kind
    return _list("full_name", affiliations=affiliations, private=_PRIVATE.get(visibility))


@_lists.view("GET /users/<login>/repos")
def list_user_repos(login: str) -> Paged[Json]:
    return _list("full_name", owner=login)


@_lists.view("GET /orgs/<org>/repos")
def list_org_repos(ctx: Context, org: str) -> Paged[Json]:
    owner = orgs.get(ctx, org).account.login
    kind = choice_or_all("type", ("sources", "forks", "member", *_PRIVATE))
    no_forks = () if kind == "forks" else None
    return _list("created", owner=owner, private=_PRIVATE.get(kind), ids=no_forks)


def _list(default_sort: RepoSort, **narrowing: Any) -> Paged[Json]:
    sort = choice("sort", RepoSort, default_sort)
    order = descending(by_default=sort != "full_name")
    wanted = RepoFilter(sort=sort, descending=order, **narrowing)
    return repos.find(context(), wanted, window()).map(partial(render.repo, site()))


@_people.view("GET")
def list_collaborators(ctx: Context, site: Site, ref: RepoRef, window: Window) -> Paged[Json]:
    affiliation = choice("affiliation", ("all", "direct", "outside"), "all")
    at_least = parse_grant(parameter("permission") or "read", "Request")
    repo, page = collaborators.in_repo(ctx, ref, affiliation, at_least, window)
    return page.map(partial(sharing.collaborator, site, repo))


@_people.view("GET /<login>/permission")
def get_permission(ctx: Context, site: Site, ref: RepoRef, login: str) -> Json:
    repo, user, level = collaborators.grant_of(ctx, ref, login, Level.WRITE)
    return sharing.permission(site, user, level if repo.private else level or Level.READ)


@_people.view("PUT /<login>", status=201)
def put_collaborator(ctx: Context, site: Site, ref: RepoRef, login: str) -> Json | None:
    invitation = collaborators.put(ctx, ref, login, sent_level())
    return sharing.invitation(site, invitation) if invitation else None
