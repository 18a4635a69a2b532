"""Repositories."""

from functools import partial
from typing import Any, cast, get_args

from flask import Response

from reference_server.domain.errors import Invalid
from reference_server.domain.repos.repos import Affiliation, RepoFilter, RepoRef, RepoSort
from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.render import repos as render
from reference_server.protocols.rest.replies import created, listing, no_content, reply
from reference_server.protocols.rest.requests import (
    body,
    choice,
    choice_or_all,
    comma_list,
    descending,
    window,
)
from reference_server.protocols.rest.routes import api, signed_in
from reference_server.services.orgs import orgs
from reference_server.services.repos import repos

_AFFILIATIONS_BY_TYPE: dict[str, tuple[Affiliation, ...]] = {
    "owner": ("owner",),
    "member": ("collaborator", "organization_member"),
}
_PRIVATE = {"public": False, "private": True}


@api.post("/user/repos")
@api.post("/orgs/<org>/repos")
def create_repo(org: str | None = None) -> Response:
    repo = repos.create(context(), body(repos.NewRepo, "Repository"), org)
    return created(render.repo(site(), repo))


@api.get("/user/repos")
@signed_in
def list_own_repos() -> Response:
    kind = choice_or_all("type", ("owner", "member", *_PRIVATE))
    named = comma_list("affiliation") or get_args(Affiliation)
    if not set(named) <= set(get_args(Affiliation)):
        raise Invalid("Request", "affiliation", f"must be among {', '.join(get_args(Affiliation))}")
    affiliations = _AFFILIATIONS_BY_TYPE.get(kind, cast("tuple[Affiliation, ...]", tuple(named)))
    visibility = choice_or_all("visibility", tuple(_PRIVATE)) or kind
    return _list("full_name", affiliations=affiliations, private=_PRIVATE.get(visibility))


@api.get("/users/<login>/repos")
def list_user_repos(login: str) -> Response:
    return _list("full_name", owner=login)


@api.get("/orgs/<org>/repos")
def list_org_repos(org: str) -> Response:
    owner = orgs.get(context(), org).account.login
    kind = choice_or_all("type", ("sources", "forks", "member", *_PRIVATE))
    no_forks = () if kind == "forks" else None
    return _list("created", owner=owner, private=_PRIVATE.get(kind), ids=no_forks)


@api.get("/repos/<repo:ref>")
def get_repo(ref: RepoRef) -> Response:
    return reply(render.repo(site(), repos.get(context(), ref)))


@api.patch("/repos/<repo:ref>")
def edit_repo(ref: RepoRef) -> Response:
    repo = repos.edit(context(), ref, body(repos.RepoChanges, "Repository"))
    return reply(render.repo(site(), repo))


@api.post("/repos/<repo:ref>/transfer")
def transfer_repo(ref: RepoRef) -> Response:
    repo = repos.transfer(context(), ref, body(repos.Transfer, "Repository"))
    return reply(render.repo(site(), repo), 202)


@api.delete("/repos/<repo:ref>")
def delete_repo(ref: RepoRef) -> Response:
    repos.delete(context(), ref)
    return no_content()


def _list(default_sort: RepoSort, **narrowing: Any) -> Response:
    sort = choice("sort", RepoSort, default_sort)
    order = descending(by_default=sort != "full_name")
    wanted = RepoFilter(sort=sort, descending=order, **narrowing)
    return listing(repos.find(context(), wanted, window()), partial(render.repo, site()))
