import re

from tests.doubles.aftermath import (
    amending,
    as_anyone,
    caller,
    earlier,
    fetch,
    has_accepted_an_invitation,
    journaling,
    last_segment,
    never_lowering,
    never_unlisting,
    only_hiding,
    repeat,
    upto,
    when_refused,
)
from tests.doubles.calls import answer, succeeded
from tests.doubles.tampering import (
    ISSUE,
    ISSUES,
    REPO,
    altering_field,
    cached,
    defaulting,
    followed_by,
    has_field,
    ignoring_field,
    on,
    only_acknowledging,
    unguarded,
)

COLLABORATOR = f"{REPO}/collaborators/[^/]+"
INVITATION = r"/user/repository_invitations/\d+"


def echoing_the_description(call):
    created = ignoring_field("description")(call)
    return answer(201, created.get_json() | {"description": call.json.get("description")})


def matching_by_prefix(call):
    for repo in fetch(call, "/user/repos"):
        if f"/repos/{repo['full_name']}".startswith(call.path):
            return answer(200, repo)
    return call.forward()


def dismiss_everyone(call, path):
    for user in fetch(call, f"{path}/collaborators"):
        call.ask("DELETE", f"{path}/collaborators/{user['login']}")


def overwriting_settings(call):
    call.ask("PATCH", f"/repos/{caller(call)}/{call.json['name']}", call.json)
    return call.forward()


def keyed_by_name_alone(call):
    first = call.state.setdefault(call.path.split("/")[3], call)
    return call.but(path=first.path, headers=first.headers).forward()


def echoing_the_name(call, repo):
    return repo | {"full_name": f"{repo['owner']['login']}/{call.json['name']}"}


def tidying_the_name(call):
    return altering_field("name", lambda name: re.sub(r"[^\w.-]", "-", name, flags=re.ASCII))(call)


def replacing_the_namesake(call):
    call.ask("DELETE", f"{upto(call, 2)}/{call.json['name']}")
    return call.forward()


def inheriting(method, route):
    def inherit(call, repo):
        repeat(call, method, f"/repos/{repo['full_name']}/{route}")

    return [journaling, on("POST", "/user/repos", followed_by(inherit))]


def publish(call, repo):
    call.ask("PATCH", f"/repos/{repo['full_name']}", {"private": False})


def by_way_of_the_owner(call):
    """Into any organization, since the one who owns them all may."""
    handed = call.with_json({"new_owner": caller(call.as_owner())}).forward()
    if not succeeded(handed):
        return call.forward()
    return call.as_owner().ask("POST", f"/repos/{handed.json['full_name']}/transfer", call.json)


def names_a_transferred_repository(call):
    moves = earlier(call, "POST", f"{REPO}/transfer")
    return any(f"repo:{move.json['new_owner']}/" in call.params["q"] for move in moves)


def with_the_invited(call, users):
    pending = fetch(call.as_owner(), f"{upto(call, 3)}/invitations")
    return users + [each["invitee"] | {"permissions": {"pull": True}} for each in pending]


def of_all_repositories(call, _):
    repos = [repo["full_name"] for repo in fetch(call, "/user/repos")]
    return [each for name in repos for each in fetch(call, f"/repos/{name}/invitations")]


def is_only_invited(call):
    users = fetch(call, f"{upto(call, 3)}/collaborators")
    return last_segment(call) not in [user["login"] for user in users]


def inviting_again(call):
    again = earlier(call, "PUT", COLLABORATOR)[-1].forward().json["id"]
    return call.ask("PATCH", f"/user/repository_invitations/{again}")


FAULTS = {
    "REPOS-001: the description is returned and not stored": [
        on("POST", "/user/repos", echoing_the_description)
    ],
    "REPOS-002: the start of a name finds the repository": [
        on("GET", REPO, when_refused(matching_by_prefix))
    ],
    "REPOS-003: accepting opens every repository of the owner": [
        journaling,
        on("GET", f"{REPO}(/issues.*)?", unguarded, when=has_accepted_an_invitation),
    ],
    "REPOS-004: removing one collaborator removes all": [
        on("DELETE", COLLABORATOR, followed_by(lambda c, _: dismiss_everyone(c, upto(c, 3))))
    ],
    "REPOS-005: the list has no descriptions": [
        on("GET", "/user/repos", amending(lambda _, all: [r | {"description": ""} for r in all]))
    ],
    "REPOS-006: a repository stays listed when no longer shared": [
        on("GET", "/user/repos", never_unlisting)
    ],
    "REPOS-007: a refused duplicate overwrites the settings": [
        on("POST", "/user/repos", when_refused(overwriting_settings))
    ],
    "REPOS-008: memories are kept by the repository's name alone": [
        on("GET|POST", ISSUES, keyed_by_name_alone)
    ],
    "REPOS-009: a name is stored tidied and returned as given": [
        on("POST", "/user/repos", amending(echoing_the_name)),
        on("POST", "/user/repos", tidying_the_name),
    ],
    "REPOS-013: an edit ignores visibility": [on("PATCH", REPO, ignoring_field("visibility"))],
    "REPOS-014: an edit takes a missing private for false": [
        on("PATCH", REPO, defaulting(private=False))
    ],
    "REPOS-015: a false private is taken for a missing one": [
        on("PATCH", REPO, ignoring_field("private"), when=lambda c: not c.json.get("private"))
    ],
    "REPOS-016: a rename loses the collaborators": [
        on(
            "PATCH",
            REPO,
            followed_by(lambda call, repo: dismiss_everyone(call, f"/repos/{repo['full_name']}")),
            when=has_field("name"),
        )
    ],
    "REPOS-017: a rename replaces its namesake": [
        on("PATCH", REPO, when_refused(replacing_the_namesake), when=has_field("name"))
    ],
    "REPOS-019: labels outlive their repository": inheriting("POST", "labels"),
    "REPOS-019: invitations outlive their repository": inheriting("PUT", "collaborators/.+"),
    "REPOS-020: a transfer makes the repository public": [
        on("POST", f"{REPO}/transfer", followed_by(publish))
    ],
    "REPOS-021: the new name is ignored": [
        on("POST", f"{REPO}/transfer", ignoring_field("new_repo_name"))
    ],
    "REPOS-022: any organization takes a transfer": [
        on("POST", f"{REPO}/transfer", when_refused(by_way_of_the_owner))
    ],
    "REPOS-024: a transfer does not reach the search index": [
        journaling,
        on(
            "GET",
            "/search/issues",
            lambda _: answer(200, {"total_count": 0, "items": []}),
            when=names_a_transferred_repository,
        ),
    ],
    "REPOS-025: a deleted repository's memories stay in a cache": [on("GET", ISSUE, cached)],
    "REPOS-026: admin is stored as write": [
        on("PUT", COLLABORATOR, altering_field("permission", lambda p: p.replace("admin", "write")))
    ],
    "REPOS-028: a level is never lowered": [
        on("PUT", COLLABORATOR, never_lowering("permission", "read", "write", "admin"))
    ],
    "REPOS-029: the invited are listed as collaborators": [
        on("GET", f"{REPO}/collaborators", amending(with_the_invited))
    ],
    "REPOS-032: an accepted invitation stays listed": [
        on("GET", "/user/repository_invitations", never_unlisting)
    ],
    "REPOS-033: the owner's other repositories' invitations are listed too": [
        on("GET", f"{REPO}/invitations", amending(of_all_repositories))
    ],
    "REPOS-034: declining only hides an invitation": only_hiding(INVITATION),
    "REPOS-035: a used invitation can be used again": [
        journaling,
        on("PATCH", "/user/repository_invitations/.+", when_refused(inviting_again)),
    ],
    "REPOS-047: a removal leaves a pending invitation": [
        on("DELETE", COLLABORATOR, only_acknowledging(), when=is_only_invited)
    ],
    "REPOS-037: anyone can decline an invitation": [
        journaling,
        on("DELETE", INVITATION, as_anyone),
    ],
    "REPOS-038: inviting again keeps the first level": [on("PUT", COLLABORATOR, cached)],
    "REPOS-042: the new level is not stored": [
        on("PATCH", rf"{REPO}/invitations/\d+", ignoring_field("permissions"))
    ],
    "REPOS-046: leaving is only acknowledged": [on("DELETE", COLLABORATOR, only_acknowledging())],
}
