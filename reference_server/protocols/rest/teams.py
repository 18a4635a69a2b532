"""Teams, their members and their grants."""

from functools import partial

from flask import Response, request
from msgspec import Struct

from reference_server.domain.orgs import TeamRole
from reference_server.domain.repos.levels import Level
from reference_server.domain.repos.repos import RepoRef
from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.collaborators import sent_level
from reference_server.protocols.rest.render import accounts
from reference_server.protocols.rest.render import orgs as render
from reference_server.protocols.rest.replies import created, listing, no_content, reply
from reference_server.protocols.rest.requests import body, choice_or_all, window
from reference_server.protocols.rest.routes import api
from reference_server.services.orgs import teams

_TEAM = "/orgs/<org>/teams/<slug>"


class _Role(Struct):
    role: TeamRole = "member"


@api.post("/orgs/<org>/teams")
def create_team(org: str) -> Response:
    return created(render.team(site(), teams.create(context(), org, body(teams.NewTeam, "Team"))))


@api.get("/orgs/<org>/teams")
def list_teams(org: str) -> Response:
    return listing(teams.in_org(context(), org, window()), partial(render.team, site()))


@api.get("/user/teams")
def list_own_teams() -> Response:
    return listing(teams.own(context(), window()), partial(render.team, site()))


@api.get("/repos/<repo:ref>/teams")
def list_repo_teams(ref: RepoRef) -> Response:
    page = teams.with_access(context(), ref, window())
    return listing(page, partial(render.granted_team, site()))


@api.get(_TEAM)
def get_team(org: str, slug: str) -> Response:
    return reply(render.team(site(), teams.get(context(), org, slug)))


@api.patch(_TEAM)
def edit_team(org: str, slug: str) -> Response:
    team = teams.edit(context(), org, slug, body(teams.TeamChanges, "Team"))
    return reply(render.team(site(), team))


@api.delete(_TEAM)
def delete_team(org: str, slug: str) -> Response:
    teams.delete(context(), org, slug)
    return no_content()


@api.get(f"{_TEAM}/members")
def list_team_members(org: str, slug: str) -> Response:
    page = teams.members(context(), org, slug, choice_or_all("role", TeamRole), window())
    return listing(page, partial(accounts.user, site()))


@api.get(f"{_TEAM}/memberships/<login>")
def get_team_membership(org: str, slug: str, login: str) -> Response:
    return reply(render.team_membership(site(), teams.membership(context(), org, slug, login)))


@api.put(f"{_TEAM}/memberships/<login>")
def put_team_membership(org: str, slug: str, login: str) -> Response:
    membership = teams.put_member(context(), org, slug, login, body(_Role, "Membership").role)
    return reply(render.team_membership(site(), membership))


@api.delete(f"{_TEAM}/memberships/<login>")
def remove_team_membership(org: str, slug: str, login: str) -> Response:
    teams.remove_member(context(), org, slug, login)
    return no_content()


@api.get(f"{_TEAM}/repos")
def list_team_repos(org: str, slug: str) -> Response:
    page = teams.repos(context(), org, slug, window())
    return listing(page, partial(render.granted_repo, site()))


@api.get(f"{_TEAM}/repos/<repo:ref>")
def check_team_grant(org: str, slug: str, ref: RepoRef) -> Response:
    grant = teams.grant(context(), org, slug, ref)
    wants_repo = ".repository" in request.headers.get("Accept", "")
    return reply(render.granted_repo(site(), grant)) if wants_repo else no_content()


@api.put(f"{_TEAM}/repos/<repo:ref>")
def put_team_grant(org: str, slug: str, ref: RepoRef) -> Response:
    teams.set_grant(context(), org, slug, ref, sent_level())
    return no_content()


@api.delete(f"{_TEAM}/repos/<repo:ref>")
def remove_team_grant(org: str, slug: str, ref: RepoRef) -> Response:
    teams.set_grant(context(), org, slug, ref, Level.NONE)
    return no_content()
