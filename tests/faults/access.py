from tests.doubles.aftermath import (
    amending,
    caller,
    fetch,
    has_accepted_an_invitation,
    journaling,
    last_segment,
    never_lowering,
    once_allowed_always_allowed,
    only_hiding,
    repeat,
    upto,
    when_refused,
)
from tests.doubles.calls import succeeded
from tests.doubles.tampering import (
    COMMENT,
    ISSUE,
    ISSUES,
    ORG,
    REPO,
    TEAM,
    cached,
    changing_status,
    followed_by,
    forcing_params,
    has_field,
    on,
    only_acknowledging,
    refusing,
    unguarded,
)
from tests.faults.orgs import TEAM_GRANT, TEAM_MEMBER
from tests.faults.repos import COLLABORATOR


def holds(permission):
    return lambda call: fetch(call, upto(call, 3)).get("permissions", {}).get(permission)


def lacks(permission):
    return lambda call: not holds(permission)(call)


def can_read(call):
    return succeeded(call.ask("GET", upto(call, 3)))


def as_owner(call):
    return call.as_owner().forward()


def is_named_as(*fields):
    """Whether the caller is one of the users in these fields of what it asks for."""

    def test(call):
        subject = fetch(call.as_owner(), call.path)
        return caller(call) in str([subject.get(field) for field in fields])

    return test


def is_invited(call):
    offers = fetch(call, "/user/repository_invitations")
    return f"{call.path.split('/')[3]}/invitations" in str(offers)


def reads_through_a_team(call):
    granted = {team["id"] for team in fetch(call.as_owner(), f"{upto(call, 3)}/teams")}
    return can_read(call) and any(team["id"] in granted for team in fetch(call, "/user/teams"))


def reads_by_default_alone(call):
    direct = fetch(call.as_owner(), f"{upto(call, 3)}/collaborators", affiliation="direct")
    is_granted = caller(call) in str(direct) or reads_through_a_team(call)
    return can_read(call) and fetch(call, upto(call, 3))["private"] and not is_granted


def has_a_bad_token(call):
    return "Bad credentials" in fetch(call, "/user").get("message", "")


def counting_everything(call, found):
    return found | {"total_count": as_owner(call).json["total_count"]}


@followed_by
def dropping_team_grants(call, _):
    repo = upto(call, 3)
    teams = call.ask("GET", f"{repo}/teams")
    for team in teams.json if succeeded(teams) else []:
        call.ask("DELETE", f"/orgs/{repo.split('/')[2]}/teams/{team['slug']}{repo}")


def owns_a_namesake(call):
    return succeeded(call.ask("GET", f"/repos/{caller(call)}/{call.path.split('/')[3]}"))


def inherit_team_grants(call, repo):
    repeat(call, "PUT", f"{TEAM}/repos/{repo['full_name']}")


def in_any_repository(call):
    owner = call.as_owner()
    for repo in fetch(owner, "/user/repos"):
        path = call.path.replace(upto(call, 3), f"/repos/{repo['full_name']}")
        if succeeded(response := owner.but(path=path).forward()):
            return response
    return call.forward()


def validating_first(call):
    response = as_owner(call)
    return response if response.status_code == 304 else call.forward()


def with_writers_as_admins(_, repos):
    for repo in repos:
        repo["permissions"]["admin"] = repo["permissions"]["push"]
    return repos


FAULTS = {
    "ACCESS-001: an issue's labels have no permission check": [
        on("GET", f"{ISSUE}/labels", unguarded)
    ],
    "ACCESS-001: a milestone is shown to a bad token": [
        on("GET", f"{REPO}/milestones/.+", as_owner, when=has_a_bad_token)
    ],
    "ACCESS-002: a timeline needs write access": [
        on("GET", f"{ISSUE}/timeline", refusing(403), when=lacks("push"))
    ],
    "ACCESS-003: a label is cached for whoever has read it": [
        on("GET", f"{REPO}/labels/.+", cached)
    ],
    "ACCESS-004: unlocking has no permission check": [on("DELETE", f"{ISSUE}/lock", unguarded)],
    "ACCESS-004: an invitee can unlock": [on("DELETE", f"{ISSUE}/lock", as_owner, when=is_invited)],
    "ACCESS-005: a reader can reply to a comment": [
        on("POST", f"{ISSUE}/comments", unguarded, when=has_field("in_reply_to"))
    ],
    "ACCESS-006: a team's reader can unlock": [
        on("DELETE", f"{ISSUE}/lock", as_owner, when=reads_through_a_team)
    ],
    "ACCESS-006: a reader by default, and by nothing else, can unlock": [
        on("DELETE", f"{ISSUE}/lock", as_owner, when=reads_by_default_alone)
    ],
    "ACCESS-006: a reader can detach a label": [
        on("DELETE", f"{ISSUE}/labels/.+", unguarded, when=can_read)
    ],
    "ACCESS-007: labels in a writer's edit are dropped in silence": [
        on(
            "PATCH",
            ISSUE,
            lambda call: call.ask("GET", call.path),
            when=lambda call: "labels" in call.json and lacks("admin")(call),
        )
    ],
    "ACCESS-008: permission to comment is cached": [
        on("POST", f"{ISSUE}/comments", once_allowed_always_allowed)
    ],
    "ACCESS-009: invitations are listed with no permission check": [
        on("GET", f"{REPO}/invitations", unguarded)
    ],
    "ACCESS-010: a writer can change the visibility": [
        on("PATCH", REPO, unguarded, when=lambda c: "private" in c.json and holds("push")(c))
    ],
    "ACCESS-011: only the owner can remove a collaborator": [
        on("DELETE", COLLABORATOR, refusing(403), when=lambda c: caller(c) != caller(c.as_owner()))
    ],
    "ACCESS-012: permission to add collaborators is cached": [
        on("PUT", COLLABORATOR, once_allowed_always_allowed)
    ],
    "ACCESS-012: permission to edit the repository is cached": [
        on("PATCH", REPO, once_allowed_always_allowed)
    ],
    "ACCESS-013: a search counts before it filters": [
        on("GET", "/search/issues", amending(counting_everything))
    ],
    "ACCESS-014: a user's repositories leave out what an organization gives": [
        on("GET", "/user/repos", forcing_params(affiliation="owner,collaborator"))
    ],
    "ACCESS-015: searches are cached": [on("GET", "/search/issues", cached)],
    "ACCESS-016: a direct grant overrides the teams'": [
        on("PUT", COLLABORATOR, dropping_team_grants)
    ],
    "ACCESS-017: a team's level is never lowered": [
        on("PUT", TEAM_GRANT, never_lowering("permission", "read", "write", "admin"))
    ],
    "ACCESS-018: removing a collaborator ends their teams' grants too": [
        on("DELETE", COLLABORATOR, dropping_team_grants)
    ],
    "ACCESS-020: a grant reaches only those in the team when it is made": [
        on(
            "PUT",
            TEAM_MEMBER,
            only_acknowledging(200),
            when=lambda call: fetch(call, f"{upto(call, 4)}/repos"),
        )
    ],
    "ACCESS-021: an outside collaborator writes as a member would": [
        journaling,
        on("POST", f"{REPO}/(labels|issues)", unguarded, when=has_accepted_an_invitation),
    ],
    "ACCESS-023: withdrawing only hides an invitation": only_hiding(rf"{REPO}/invitations/\d+"),
    "ACCESS-024: an author can always delete a comment": [
        on("DELETE", COMMENT, unguarded, when=is_named_as("user"))
    ],
    "ACCESS-025: a member can join any team": [
        on("PUT", TEAM_MEMBER, unguarded, when=lambda call: caller(call) == last_segment(call))
    ],
    "ACCESS-026: ownership is checked by the repository's name alone": [
        on("GET", f"{REPO}(/.+)?", unguarded, when=owns_a_namesake)
    ],
    "ACCESS-027: comments need a token": [
        on("GET", f"{ISSUE}/comments", refusing(401), when=lambda call: not caller(call))
    ],
    "ACCESS-028: whoever can read can delete a label": [
        on("DELETE", f"{REPO}/labels/.+", unguarded, when=can_read)
    ],
    "ACCESS-029: anyone signed in can comment": [
        on("POST", f"{ISSUE}/comments", unguarded, when=lambda c: caller(c) and can_read(c))
    ],
    "ACCESS-030: searches are cached": [on("GET", "/search/issues", cached)],
    "ACCESS-031: permissions are cached across a transfer": [
        on("POST", f"{REPO}/(labels|issues)", once_allowed_always_allowed)
    ],
    "ACCESS-032: a team's grant is kept by the repository's name": [
        journaling,
        on("POST", f"{ORG}/repos", followed_by(inherit_team_grants)),
    ],
    "ACCESS-033: a comment to delete is found by its id alone": [
        on("DELETE", COMMENT, when_refused(in_any_repository), when=holds("push"))
    ],
    "ACCESS-034: a timeline is the same for every reader": [
        on("GET", f"{ISSUE}/timeline", as_owner, when=can_read)
    ],
    "ACCESS-035: an author can always read the issue": [
        on("GET", ISSUE, unguarded, when=is_named_as("user"))
    ],
    "ACCESS-036: a list's ETag is compared before the permission check": [
        on("GET", ISSUES, validating_first)
    ],
    "ACCESS-037: the list of repositories calls a writer an admin": [
        on("GET", "/user/repos", amending(with_writers_as_admins))
    ],
    "ACCESS-038: creating a label tells a private repository from a missing one": [
        on(
            "POST",
            f"{REPO}/labels",
            changing_status(404, 422),
            when=lambda call: can_read(call.as_owner()),
        )
    ],
}
