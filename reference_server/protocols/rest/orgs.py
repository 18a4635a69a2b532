"""Organizations, their members and invitations."""

from functools import partial
from typing import Literal

from flask import Response, request
from msgspec import Struct

from reference_server.domain.errors import NotFound
from reference_server.domain.orgs import MembershipState, OrgRole, OrgRoleWord, org_role
from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.render import accounts, sharing
from reference_server.protocols.rest.render import orgs as render
from reference_server.protocols.rest.replies import created, listing, no_content, reply
from reference_server.protocols.rest.requests import body, choice_or_all, window
from reference_server.protocols.rest.routes import api, ext
from reference_server.services.orgs import memberships, org_invitations, orgs


class _Role(Struct):
    role: OrgRoleWord = "member"


class _Acceptance(Struct):
    state: Literal["active"]


@ext.post("/user/orgs")
def create_org() -> Response:
    return created(
        render.profile(site(), orgs.create(context(), body(orgs.NewOrg, "Organization")))
    )


@ext.get("/user/orgs")
@api.get("/users/<login>/orgs")
def list_orgs(login: str | None = None) -> Response:
    page = orgs.joined_by(context(), login or context().user.login, window())
    return listing(page, partial(render.profile, site()))


@api.get("/orgs/<org>")
@api.get("/organizations/<int:org>")
def get_org(org: str | int) -> Response:
    return reply(render.profile(site(), orgs.get(context(), org)))


@api.patch("/orgs/<org>")
def edit_org(org: str) -> Response:
    changes = body(orgs.OrgChanges, "Organization")
    return reply(render.profile(site(), orgs.edit(context(), org, changes)))


@api.get("/orgs/<org>/members")
def list_members(org: str) -> Response:
    role: OrgRole | None = (word := choice_or_all("role", OrgRoleWord)) and org_role(word)
    page = memberships.members(context(), org, role, window())
    return listing(page, partial(accounts.user, site()))


@api.get("/orgs/<org>/members/<login>")
def check_member(org: str, login: str) -> Response:
    if not memberships.is_member(context(), org, login):
        raise NotFound
    return no_content()


@api.get("/orgs/<org>/memberships/<login>")
@api.get("/user/memberships/orgs/<org>")
def get_membership(org: str, login: str | None = None) -> Response:
    membership = memberships.get(context(), org, login or context().user.login)
    return reply(render.membership(site(), membership))


@api.put("/orgs/<org>/memberships/<login>")
def put_membership(org: str, login: str) -> Response:
    role = org_role(body(_Role, "Membership").role)
    return reply(render.membership(site(), memberships.put(context(), org, login, role)))


@api.delete("/orgs/<org>/members/<login>")
@api.delete("/orgs/<org>/memberships/<login>")
def remove_member(org: str, login: str) -> Response:
    memberships.remove(context(), org, login)
    return no_content()


@api.get("/user/memberships/orgs")
def list_own_memberships() -> Response:
    page = memberships.own(context(), choice_or_all("state", MembershipState), window())
    return listing(page, partial(render.membership, site()))


@api.patch("/user/memberships/orgs/<org>")
def accept_membership(org: str) -> Response:
    body(_Acceptance, "Membership")
    return reply(render.membership(site(), memberships.accept(context(), org)))


@api.get("/orgs/<org>/outside_collaborators")
def list_outside_collaborators(org: str) -> Response:
    page = memberships.outside_collaborators(context(), org, window())
    return listing(page, partial(sharing.outside_collaborator, site()))


@api.delete("/orgs/<org>/outside_collaborators/<login>")
def remove_outside_collaborator(org: str, login: str) -> Response:
    memberships.remove_outside_collaborator(context(), org, login)
    return no_content()


@api.post("/orgs/<org>/invitations")
def invite_to_org(org: str) -> Response:
    draft = body(org_invitations.NewInvitation, "Invitation")
    return created(render.invitation(site(), org_invitations.create(context(), org, draft)))


@api.get("/orgs/<org>/invitations")
def list_org_invitations(org: str) -> Response:
    page = org_invitations.pending(context(), org, window())
    return listing(page, partial(render.invitation, site()))


@api.get("/orgs/<org>/invitations/<int:key>/teams")
def list_invited_teams(org: str, key: int) -> Response:
    page = org_invitations.teams_of(context(), org, key, window())
    return listing(page, partial(render.team, site()))


@api.delete("/orgs/<org>/invitations/<int:key>")
def cancel_org_invitation(org: str, key: int) -> Response:
    org_invitations.cancel(context(), org, key)
    return no_content()


@ext.get("/user/organization_invitations")
def list_own_org_invitations() -> Response:
    return listing(org_invitations.own(context(), window()), partial(render.invitation, site()))


@ext.route("/user/organization_invitations/<int:key>", methods=["PATCH", "DELETE"])
def answer_org_invitation(key: int) -> Response:
    org_invitations.answer(context(), key, accept=request.method == "PATCH")
    return no_content()
