from tests.doubles.aftermath import (
    accounts,
    amending,
    as_anyone,
    caller,
    earlier,
    fetch,
    journaling,
    last_segment,
    never_lowering,
    never_unlisting,
    only_hiding,
    repeat,
    upto,
    when_refused,
)
from tests.doubles.calls import answer
from tests.doubles.tampering import (
    ORG,
    REPO,
    TEAM,
    altering_each,
    altering_field,
    cached,
    changing_status,
    defaulting,
    followed_by,
    ignoring_field,
    ignoring_param,
    on,
    only_acknowledging,
    unguarded,
)

DEFAULT = "default_repository_permission"
INVITATION = r"/user/organization_invitations/\d+"
MEMBERSHIP = f"{ORG}/memberships/[^/]+"
TEAM_MEMBER = f"{TEAM}/memberships/[^/]+"
TEAM_GRANT = f"{TEAM}{REPO}"


def inviting_as(asked, given):
    role = altering_field("role", lambda role: given if role == asked else role)
    return on("POST", f"{ORG}/invitations", role)


@followed_by
def in_every_team(call, _):
    """The query forgets to name the team."""
    org, team = upto(call, 2), upto(call, 4)
    for other in fetch(call, f"{org}/teams"):
        call.but(path=call.path.replace(team, f"{org}/teams/{other['slug']}")).forward()


def open_to_all_members(call, _):
    for member in fetch(call, f"{upto(call, 2)}/members"):
        call.ask("PUT", f"{upto(call, 4)}/memberships/{member['login']}", {})


def joining_instead(call):
    org, joiner = call.json["login"], caller(call)
    call.as_owner().ask("PUT", f"/orgs/{org}/memberships/{joiner}", {"role": "member"})
    call.ask("PATCH", f"/user/memberships/orgs/{org}", {"state": "active"})
    return call.forward()


def with_the_inviting(call, orgs):
    return orgs + [each["organization"] for each in fetch(call, "/user/organization_invitations")]


def is_a_member(call):
    members = fetch(call.as_owner(), f"{upto(call, 2)}/members")
    return caller(call) in [member["login"] for member in members]


def collaborators(call, repo):
    path = f"/repos/{repo['full_name']}/collaborators"
    return fetch(call.as_owner(), path, affiliation="direct")


def without_direct_grants(call, repos):
    me = caller(call)
    return [r for r in repos if me not in [user["login"] for user in collaborators(call, r)]]


def every_collaborator(call, _):
    repos = fetch(call, f"{upto(call, 2)}/repos")
    return list({user["id"]: user for repo in repos for user in collaborators(call, repo)}.values())


def inherit_grants(call, team):
    repeat(call, "PUT", f"{call.path}/{team['slug']}{REPO}")


def replacing_the_namesake(call):
    call.ask("DELETE", f"{upto(call, 3)}/{call.json['name']}")
    return call.forward()


def accept_for_them(call, _):
    invitee = accounts(call)[last_segment(call)]
    invitee.ask("PATCH", f"/user/memberships{upto(call, 2)}", {"state": "active"})


def as_the_caller_holds_them(call, repos):
    return [fetch(call, f"/repos/{repo['full_name']}") for repo in repos]


def last_invitation(call):
    return earlier(call, "POST", f"{ORG}/invitations")[-1]


def names_teams(call):
    return "team_ids" in last_invitation(call).json


@followed_by
def in_the_teams_of_any_organization(call, _):
    invitation = last_invitation(call)
    for org in fetch(invitation, "/user/orgs"):
        teams = f"/orgs/{org['login']}/teams"
        for team in fetch(invitation, teams):
            if team["id"] in invitation.json["team_ids"]:
                invitation.ask("PUT", f"{teams}/{team['slug']}/memberships/{caller(call)}", {})
                call.ask("PATCH", f"/user/memberships/orgs/{org['login']}", {"state": "active"})


def is_about_the_caller(call):
    return last_segment(call) == caller(call)


def with_the_first_invitations_teams(call):
    """A renewal is looked up by the organization alone."""
    for first in earlier(call, "POST", call.path)[:1]:
        call = call.with_json(call.json | {"team_ids": first.json.get("team_ids", [])})
    return call.forward()


FAULTS = {
    "ORGS-001: the default permission is read unless given": [
        on("POST", "/user/orgs", defaulting(default_repository_permission="read"))
    ],
    "ORGS-002: the list of members is cached": [on("GET", f"{ORG}/members", cached)],
    "ORGS-003: privacy is ignored": [on("POST", f"{ORG}/repos", ignoring_field("private"))],
    "ORGS-004: the description is dropped": [
        on("POST", f"{ORG}/teams", ignoring_field("description"))
    ],
    "ORGS-005: joining one team joins all": [on("PUT", TEAM_MEMBER, in_every_team)],
    "ORGS-006: a team's grant reaches the whole organization": [
        on("PUT", TEAM_GRANT, followed_by(open_to_all_members))
    ],
    "ORGS-007: deleting a membership does nothing": [
        on("DELETE", MEMBERSHIP, only_acknowledging())
    ],
    "ORGS-008: leaving one team leaves all": [on("DELETE", TEAM_MEMBER, in_every_team)],
    "ORGS-009: revoking one team revokes all": [on("DELETE", TEAM_GRANT, in_every_team)],
    "ORGS-010: a refused founder becomes a member": [
        on("POST", "/user/orgs", when_refused(joining_instead))
    ],
    "ORGS-012: an invitation counts as membership": [
        on("GET", "/user/orgs", amending(with_the_inviting))
    ],
    "ORGS-013: a missing membership is an empty one": [
        on("GET", MEMBERSHIP, when_refused(lambda _: answer(200, {"state": "", "role": ""})))
    ],
    "ORGS-015: any member can change the settings": [on("PATCH", ORG, unguarded, when=is_a_member)],
    "ORGS-016: an accepted invitation stays in the owner's list": [
        on("GET", f"{ORG}/invitations", never_unlisting)
    ],
    "ORGS-017: the role admin makes a member": [inviting_as("admin", "direct_member")],
    "ORGS-018: the role owner makes a member": [inviting_as("owner", "member")],
    "ORGS-019: only the first team is joined": [
        on("POST", f"{ORG}/invitations", altering_field("team_ids", lambda ids: ids[:1]))
    ],
    "ORGS-021: cancelling only hides an invitation": only_hiding(rf"{ORG}/invitations/\d+"),
    "ORGS-022: anyone can decline an invitation": [journaling, on("DELETE", INVITATION, as_anyone)],
    "ORGS-023: any member can cancel an invitation": [
        on("DELETE", f"{ORG}/invitations/.+", unguarded, when=is_a_member)
    ],
    "ORGS-026: the role reported is the caller's": [
        on(
            "GET",
            MEMBERSHIP,
            amending(lambda c, m: m | {"role": fetch(c, f"{upto(c, 3)}/{caller(c)}")["role"]}),
        )
    ],
    "ORGS-027: the role is ignored": [on("GET", f"{ORG}/members", ignoring_param("role"))],
    "ORGS-029: any member can delete a membership": [
        on("DELETE", MEMBERSHIP, unguarded, when=is_a_member)
    ],
    "ORGS-030: joining again restores the teams": [
        journaling,
        on("PATCH", INVITATION, followed_by(lambda call, _: repeat(call, "PUT", TEAM_MEMBER))),
    ],
    "ORGS-032: anyone can ask whether someone is in a team": [on("GET", TEAM_MEMBER, unguarded)],
    "ORGS-033: a direct grant does not list a repository": [
        on("GET", f"{ORG}/repos", amending(without_direct_grants))
    ],
    "ORGS-034: members with a direct grant count as outside": [
        on("GET", f"{ORG}/outside_collaborators", amending(every_collaborator))
    ],
    "ORGS-035: an edit clears a description that it does not give": [
        on("PATCH", TEAM, defaulting(description=""))
    ],
    "ORGS-035: an edit zeroes the count of members": [
        journaling,
        on(
            "GET",
            TEAM,
            altering_each(lambda team: team.update(members_count=0)),
            when=lambda call: earlier(call, "PATCH", call.path),
        ),
    ],
    "ORGS-036: a deleted team's grants pass to its namesake": [
        journaling,
        on("POST", f"{ORG}/teams", followed_by(inherit_grants)),
    ],
    "ORGS-037: a rename replaces its namesake": [
        on("PATCH", TEAM, when_refused(replacing_the_namesake))
    ],
    "ORGS-039: a maintainer stays one": [
        on("PUT", TEAM_MEMBER, never_lowering("role", "member", "maintainer"))
    ],
    "ORGS-041: any member can take someone out of a team": [
        on("DELETE", TEAM_MEMBER, unguarded, when=is_a_member)
    ],
    "ORGS-042: an outsider is in at once, though called pending": [
        journaling,
        on("PUT", TEAM_MEMBER, followed_by(accept_for_them)),
    ],
    "ORGS-043: the word write is unknown, and taken for the default": [
        on("PUT", TEAM_GRANT, altering_field("permission", lambda p: p.replace("write", "read")))
    ],
    "ORGS-044: the levels listed are the caller's": [
        on("GET", f"{TEAM}/repos", amending(as_the_caller_holds_them))
    ],
    "ORGS-045: a grant of someone else's repository is accepted": [
        on("PUT", TEAM_GRANT, changing_status(404, 204))
    ],
    "ORGS-052: the removal is only acknowledged": [
        on("DELETE", f"{ORG}/outside_collaborators/[^/]+", only_acknowledging())
    ],
    "ORGS-057: a role is never lowered": [
        on("PUT", MEMBERSHIP, altering_field("role", lambda _: "admin"))
    ],
    "ORGS-058: a default of none is taken for none given": [
        on("PATCH", ORG, altering_field(DEFAULT, lambda word: word.replace("none", "read")))
    ],
    "ORGS-059: a team's id is not checked against the organization": [
        journaling,
        on("POST", f"{ORG}/invitations", ignoring_field("team_ids")),
        on("PATCH", INVITATION, in_the_teams_of_any_organization, names_teams),
    ],
    "ORGS-060: leaving is only acknowledged": [
        on("DELETE", MEMBERSHIP, only_acknowledging(), when=is_about_the_caller)
    ],
    "ORGS-061: a maintainer can invite": [on("PUT", TEAM_MEMBER, unguarded, when=is_a_member)],
    "ORGS-062: an invitation inherits another's teams": [
        journaling,
        on("POST", f"{ORG}/invitations", with_the_first_invitations_teams),
    ],
}
