"""The start page, people, organizations and teams."""

import werkzeug
from flask import Response, redirect

from reference_server.domain.paging import EVERYTHING
from reference_server.domain.repos import RepoFilter
from reference_server.protocols.web.paging import window
from reference_server.protocols.web.replies import page
from reference_server.protocols.web.routes import web
from reference_server.protocols.web.session import viewer
from reference_server.services.accounts import identity
from reference_server.services.orgs import memberships, org_invitations, orgs, teams
from reference_server.services.repos import collaborators, repos

_GRANTED = RepoFilter(affiliations=("owner", "collaborator", "organization_member"))


@web.get("/")
def start() -> werkzeug.Response:
    ctx = viewer()
    if ctx.actor is None:
        return redirect("/login")
    return page(
        "start.html",
        title="Your repositories",
        repos=repos.find(ctx, _GRANTED, window()),
        orgs=orgs.joined_by(ctx, ctx.actor.login, EVERYTHING).items,
        teams=teams.own(ctx, EVERYTHING).items,
        invitations=collaborators.own_invitations(ctx, EVERYTHING).items,
        org_invitations=org_invitations.own(ctx, EVERYTHING).items,
    )


@web.get("/<login:login>")
def account(login: str) -> Response:
    ctx = viewer()
    it = identity.profile(ctx, login).account
    is_member = it.is_org and ctx.actor and memberships.is_member(ctx, login, ctx.actor.login)
    return page(
        "account.html",
        title=it.login,
        account=it,
        repos=repos.find(ctx, RepoFilter(owner=login), window()),
        members=memberships.members(ctx, login, None, EVERYTHING).items if is_member else [],
        teams=teams.in_org(ctx, login, EVERYTHING).items if is_member else [],
    )


@web.get("/orgs/<login>/teams/<slug>")
def team(login: str, slug: str) -> Response:
    ctx = viewer()
    it = teams.get(ctx, login, slug)
    return page(
        "team.html",
        title=it.name,
        team=it,
        members=teams.members(ctx, login, slug, None, EVERYTHING).items,
        grants=teams.repos(ctx, login, slug, window()),
    )
