"""Organizations and teams, with their members, invitations and grants."""

from typing import Literal

from flask import request
from msgspec import Struct

from reference_server.domain.errors import NotFound
from reference_server.domain.orgs import (
    Membership,
    MembershipState,
    OrgRole,
    OrgRoleWord,
    TeamRole,
    org_role,
)
from reference_server.domain.repos import Level, RepoRef
from reference_server.protocols.caller import Site, context
from reference_server.protocols.rest.render import accounts, sharing
from reference_server.protocols.rest.render import orgs as render
from reference_server.protocols.rest.replies import Json
from reference_server.protocols.rest.repos import sent_level
from reference_server.protocols.rest.requests import body, choice_or_all
from reference_server.protocols.rest.routes import REPO, Routes, api, ext
from reference_server.services.context import Context
from reference_server.services.orgs import memberships, org_invitations, orgs, teams


class _Role(Struct):
    role: OrgRoleWord = "member"


class _Acceptance(Struct):
    state: Literal["active"]


class _TeamRole(Struct):
    role: TeamRole = "member"


def _caller() -> str:
    return context().user.login


def _sent_role() -> OrgRole:
    return org_role(body(_Role, "Membership").role)


def _wanted_role() -> OrgRole | None:
    return org_role(word) if (word := choice_or_all("role", OrgRoleWord)) else None


def _accept(ctx: Context, login: str, _: _Acceptance) -> Membership:
    return memberships.accept(ctx, login)


_orgs = Routes(api)
_orgs.add("GET /users/<username>/orgs", orgs.joined_by, render.profile)
_orgs.add("GET /orgs/<key>", orgs.get, render.profile)
_orgs.add("GET /organizations/<int:key>", orgs.get, render.profile)
_orgs.add("GET /user/teams", teams.own, render.team)
_orgs.add(f"GET {REPO}/teams", teams.with_access, render.granted_team)

_org = Routes(api, "/orgs/<login>", "Organization")
_org.add("PATCH", orgs.edit, render.profile)
_org.add("GET /members", memberships.members, accounts.user, role=_wanted_role)
_org.add("DELETE /members/<username>", memberships.remove)
_org.add("GET /memberships/<username>", memberships.get, render.membership)
_org.add("PUT /memberships/<username>", memberships.put, render.membership, role=_sent_role)
_org.add("DELETE /memberships/<username>", memberships.remove)

_outsiders = Routes(api, "/orgs/<login>/outside_collaborators")
_outsiders.add("GET", memberships.outside_collaborators, sharing.outside_collaborator)
_outsiders.add("DELETE /<username>", memberships.remove_outside_collaborator)

_sent = Routes(api, "/orgs/<login>/invitations", "Invitation")
_sent.add("POST", org_invitations.create, render.invitation, 201)
_sent.add("GET", org_invitations.pending, render.invitation)
_sent.add("GET /<int:key>/teams", org_invitations.teams_of, render.team)
_sent.add("DELETE /<int:key>", org_invitations.cancel)

_received = Routes(ext, "/user/organization_invitations")
_received.add("GET", org_invitations.own, render.invitation)
_received.add("PATCH /<int:key>", org_invitations.answer, accept=lambda: True)
_received.add("DELETE /<int:key>", org_invitations.answer, accept=lambda: False)

_own = Routes(ext, "/user/orgs", "Organization")
_own.add("POST", orgs.create, render.profile, 201)
_own.add("GET", orgs.joined_by, render.profile, username=_caller)

_joined = Routes(api, "/user/memberships/orgs", "Membership")
_joined.add(
    "GET", memberships.own, render.membership, state=lambda: choice_or_all("state", MembershipState)
)
_joined.add("GET /<login>", memberships.get, render.membership, username=_caller)
_joined.add("PATCH /<login>", _accept, render.membership)

_teams = Routes(api, "/orgs/<login>/teams", "Team")
_teams.add("POST", teams.create, render.team, 201)
_teams.add("GET", teams.in_org, render.team)

_team = Routes(api, "/orgs/<login>/teams/<slug>", "Team")
_team.add("GET", teams.get, render.team)
_team.add("PATCH", teams.edit, render.team)
_team.add("DELETE", teams.delete)
_team.add(
    "GET /members", teams.members, accounts.user, role=lambda: choice_or_all("role", TeamRole)
)
_team.add("GET /memberships/<username>", teams.membership, render.team_membership)
_team.add(
    "PUT /memberships/<username>",
    teams.put_member,
    render.team_membership,
    role=lambda: body(_TeamRole, "Membership").role,
)
_team.add("DELETE /memberships/<username>", teams.remove_member)
_team.add("GET /repos", teams.repos, render.granted_repo)
_team.add(f"PUT {REPO}", teams.set_grant, level=sent_level)
_team.add(f"DELETE {REPO}", teams.set_grant, level=lambda: Level.NONE)


@_org.view("GET /members/<username>")
def check_member(ctx: Context, login: str, username: str) -> None:
    if not memberships.is_member(ctx, login, username):
        raise NotFound


@_team.view(f"GET {REPO}")
def check_team_grant(ctx: Context, site: Site, login: str, slug: str, ref: RepoRef) -> Json | None:
    grant = teams.grant(ctx, login, slug, ref)
    wants_repo = ".repository" in request.headers.get("Accept", "")
    return render.granted_repo(site, grant) if wants_repo else None
