"""Reads of the repository, and of who shares it."""

from dataclasses import replace
from functools import reduce
from typing import Any

from conformance.model import shapes
from conformance.model.derived import level_of
from conformance.model.levels import Level
from conformance.model.query import Choice, Query, Shows, Things, all_of, having, perhaps
from conformance.model.shapes import PERSON, Shape, at, filled, level, plain
from conformance.model.state import ORG, OWNER, REPO, Fields, Key, Missing, State, login, person


def guests(state: State) -> list[str]:
    return [key.name for key in state.of("person") if key.name not in (OWNER, "org")]


def _part(key: Key) -> str:
    return key.name.rpartition("/")[2]


def _level_of(state: State, key: Key) -> Level:
    """Servers differ on what an organization's other owners, and the public, hold."""
    if key.name == "org" or state.value(Key("member", key.name), "role") == "admin":
        raise Missing
    if not (held := level_of(state, key.name)) and not state[REPO]["private"]:
        raise Missing
    return held


def _as_seen_by(state: State, key: Key) -> Things:
    held = _level_of(state, key)
    return {REPO: Fields(state[REPO], level=int(held))} if held else {}


def with_level(state: State, key: Key) -> Things:
    return {key: Fields(level=int(held))} if (held := _level_of(state, key)) else {}


def _if_granted(state: State, key: Key) -> Things:
    """Servers differ on whether an owner, or a team's member, counts as a collaborator."""
    held = with_level(state, key)
    return _nobody() if held and Key("grant", key.name) not in state else held


def _if_owned_by(owner: str, shows: Shows) -> Shows:
    def if_so(state: State, key: Key) -> Things:
        if state[REPO]["owner"] != owner:
            raise Missing
        return shows(state, key)

    return if_so


def _the_repo(state: State, _: Key) -> Things:
    return state.of("repo")


def _held_by(kind: str) -> Shows:
    return lambda state, key: (
        state.of(kind, who=key.name) if key.name in guests(state) else _nobody()
    )


def _nobody() -> Things:
    raise Missing


def _if_member(state: State, key: Key) -> Things:
    return state.of("org") if _held_by("member")(state, key) else {}


def _membership(state: State, key: Key) -> Things:
    member = Key("member", key.name)
    return {ORG: Fields(state[member], id=state[ORG]["id"])} if _if_member(state, key) else {}


def _team_grant(state: State, key: Key) -> Things:
    held = state[key]["level"]
    return {REPO: Fields(state[REPO], level=held)} if held else {}


def _teams_of(state: State, key: Key) -> Things:
    teams = (Key("team", it["team"]) for it in _held_by("seat")(state, key).values())
    return {team: state[team] for team in teams}


def _surely_assignable_or_not(state: State) -> list[str]:
    """Servers differ on readers, and on members of the organization."""
    outside = [it for it in guests(state) if Key("member", it) not in state]
    return [it for it in outside if level_of(state, it) != Level.READ and state[REPO]["private"]]


def _assignable(state: State, _: Key) -> Things:
    writers = (it for it in _surely_assignable_or_not(state) if level_of(state, it))
    return {person(part): Fields(who=part) for part in writers}


def _if_assignable(state: State, key: Key) -> Things:
    return with_level(state, key) if key.name in _surely_assignable_or_not(state) else _nobody()


def _holders(state: State) -> list[str]:
    return [key.name for key in state.of("grant")]


def _outside_collaborators(state: State, _: Key) -> Things:
    return {
        key: it for key, it in state.of("grant").items() if Key("member", key.name) not in state
    }


def repository_inside(query: Query, path: str) -> Query:
    """The copy of the repository that each item may hold. Asked beside `query`, it is free."""

    def shows(state: State, key: Key) -> Things:
        return perhaps(_the_repo(state, key)) if query.shows(state, key) else {}

    return replace(
        query,
        area="repos",
        shape=_ABRIDGED,
        shows=shows,
        items=lambda docs: [copy for it in docs if (copy := _perhaps_at(it, path))],
        parameters=[[Choice(it[0].params)] for it in query.parameters],
        shared=True,
        requirement="",
        by_field={},
        offer="",
    )


def _perhaps_at(doc: Any, path: str) -> Any:
    return reduce(lambda it, step: (it or {}).get(step), path.split("."), doc)


_ABRIDGED = Shape(
    "repo",
    "id",
    plain("id", "private")
    | {it: at(it, filled) for it in ("name", "description", "default_branch")},
)
_WITH_LEVEL = shapes.REPOSITORY.but(level=at("permissions", level))
_LEVEL_ALONE = Shape("grant", "", {"level": at("permission", level)})
_NOTHING = Shape("person", "", {})
_AS_THEM: dict[str, Any] = {"about": "person", "caller": _part}

GET_REPO = Query(
    "repos/get", "repos", shapes.REPOSITORY, single=True, requirement="REPOS-002", offer=None
)
OWN_REPOS = Query(
    "repos/list-for-authenticated-user",
    "repos",
    _WITH_LEVEL,
    _as_seen_by,
    paged=True,
    shared=True,
    requirement="ACCESS-014",
    offer=None,
    by_field=dict.fromkeys(_WITH_LEVEL.fields, "REPOS-903") | {"level": "ACCESS-037"},
    **_AS_THEM,
)
REPOSITORY_DOORS = [
    GET_REPO,
    Query("repos/get-by-id", "repos", shapes.REPOSITORY, single=True),
    Query(
        "repos/list-for-authenticated-user",
        "repos",
        shapes.REPOSITORY,
        _if_owned_by(OWNER, _the_repo),
        parameters=[
            [Choice({}), Choice({"affiliation": "collaborator"}, lambda *_: False, offer="")]
        ],
        paged=True,
        shared=True,
    ),
    Query(
        "repos/list-for-user",
        "repos",
        shapes.REPOSITORY,
        _if_owned_by(OWNER, lambda state, _: state.of("repo", private=False) or _nobody()),
        path=lambda state, _: {"username": login(state, OWNER)},
        paged=True,
        shared=True,
    ),
    Query(
        "repos/list-for-org",
        "repos",
        shapes.REPOSITORY,
        _if_owned_by("org", _the_repo),
        paged=True,
        shared=True,
    ),
]

LIST_GRANTS = Query(
    "repos/list-collaborators",
    "repos",
    shapes.GRANT,
    all_of("grant"),
    params={"affiliation": "direct"},
    paged=True,
    requirement="REPOS-029",
    offer=None,
)
LIST_INVITATIONS = Query(
    "repos/list-invitations",
    "repos",
    shapes.INVITATION,
    all_of("invitation"),
    paged=True,
    requirement="REPOS-033",
    offer=None,
)
ASSIGNEES = Query(
    "issues/list-assignees",
    "issues",
    PERSON,
    _assignable,
    paged=True,
    among=_surely_assignable_or_not,
)
OWN_INVITATIONS = Query(
    "repos/list-invitations-for-authenticated-user",
    "repos",
    replace(shapes.INVITATION, identity="id"),
    _held_by("invitation"),
    paged=True,
    shared=True,
    requirement="REPOS-032",
    offer=None,
    **_AS_THEM,
)
GRANT_DOORS = [
    replace(
        GET_REPO,
        shape=_WITH_LEVEL,
        shows=_as_seen_by,
        requirement="LIFECYCLE-002",
        by_field={"level": "ACCESS-037"},
        **_AS_THEM,
    ),
    OWN_REPOS,
    OWN_INVITATIONS,
    ASSIGNEES,
    Query(
        "issues/check-user-can-be-assigned",
        "issues",
        _NOTHING,
        _if_assignable,
        "person",
        single=True,
    ),
    Query("repos/check-collaborator", "repos", _NOTHING, _if_granted, "person", single=True),
    Query(
        "repos/get-collaborator-permission-level",
        "repos",
        _LEVEL_ALONE,
        with_level,
        "person",
        items=lambda found: None if found["permission"] == "none" else found,
        single=True,
    ),
]

GET_ORG = Query(
    "orgs/get",
    "orgs",
    shapes.ORGANIZATION,
    about="org",
    single=True,
    requirement="ORGS-001",
    offer=None,
)
LIST_MEMBERS = Query(
    "orgs/list-members",
    "orgs",
    replace(PERSON, kind="member"),
    all_of("member"),
    "org",
    parameters=[
        [
            Choice({}),
            *(Choice({"role": it}, having(role=it), offer="") for it in ("admin", "member")),
        ]
    ],
    paged=True,
    among=guests,
    requirement="ORGS-002",
    offer=None,
)
GET_MEMBER = Query(
    "orgs/get-membership-for-user",
    "orgs",
    shapes.MEMBER,
    about="member",
    single=True,
    requirement="ORGS-026",
    offer=None,
)
LIST_ORG_INVITATIONS = Query(
    "orgs/list-pending-invitations",
    "orgs",
    shapes.ORG_INVITATION,
    all_of("org-invitation"),
    "org",
    paged=True,
    among=guests,
    requirement="ORGS-016",
    offer=None,
)
LIST_TEAMS = Query(
    "teams/list",
    "orgs",
    shapes.TEAM,
    all_of("team"),
    "org",
    paged=True,
    shared=True,
    requirement="ORGS-004",
    offer=None,
)
LIST_SEATS = Query(
    "teams/list-members-in-org",
    "orgs",
    replace(PERSON, kind="seat"),
    lambda state, key: state.of("seat", team=key.name),
    "team",
    parameters=[
        [
            Choice({}),
            *(Choice({"role": it}, having(role=it), offer="") for it in ("maintainer", "member")),
        ]
    ],
    paged=True,
    among=guests,
    requirement="ORGS-005",
    offer=None,
)
GET_SEAT = Query(
    "teams/get-membership-for-user-in-org",
    "orgs",
    Shape("seat", "", plain("role")),
    about="seat",
    single=True,
)
TEAM_REPOS = Query(
    "teams/list-repos-in-org",
    "orgs",
    shapes.REPOSITORY.but(
        level=lambda doc, state: level(doc.get("role_name") or doc["permissions"], state)
    ),
    _team_grant,
    "team",
    paged=True,
    requirement="ORGS-044",
    offer=None,
)
TEAM_REPO_DOORS = [
    TEAM_REPOS,
    replace(
        TEAM_REPOS,
        operation="teams/check-permissions-for-repo-in-org",
        single=True,
        paged=False,
        requirement="",
        offer="ORGS-050",
        accept="application/vnd.github.v3.repository+json",
    ),
]
_PROFILE = Query(
    "",
    "orgs",
    Shape("person", "login", plain("login", "id")),
    lambda state, key: {key: state[key]} if key.name == OWNER else _nobody(),
    "person",
    single=True,
    seldom=True,
)
OWN_ORGS = Query(
    "orgs/list-for-authenticated-user",
    "orgs",
    shapes.ORGANIZATION,
    _if_member,
    paged=True,
    shared=True,
    requirement="ORGS-012",
    offer=None,
    **_AS_THEM,
)
ORG_DOORS = [
    GET_ORG,
    LIST_MEMBERS,
    LIST_TEAMS,
    LIST_SEATS,
    *TEAM_REPO_DOORS,
    replace(_PROFILE, operation="users/get-authenticated", caller=_part),
    replace(_PROFILE, operation="users/get-by-username"),
    replace(
        _PROFILE,
        operation="users/get-by-id",
        path=lambda state, key: {"account_id": state[key]["id"]},
    ),
    Query("orgs/get-by-id", "orgs", shapes.ORGANIZATION, about="org", single=True),
    OWN_ORGS,
    Query(
        "orgs/check-membership-for-user",
        "orgs",
        _NOTHING,
        _held_by("member"),
        "person",
        single=True,
    ),
    Query(
        "orgs/get-membership-for-authenticated-user",
        "orgs",
        shapes.MEMBER,
        about="member",
        caller=_part,
        single=True,
    ),
    Query(
        "orgs/list-memberships-for-authenticated-user",
        "orgs",
        Shape("org", "id", {"id": at("organization.id"), "role": shapes.MEMBER.fields["role"]}),
        _membership,
        params={"state": "active"},
        paged=True,
        shared=True,
        **_AS_THEM,
    ),
    Query(
        "orgs/list-own-invitations",
        "orgs",
        replace(shapes.ORG_INVITATION, identity="id"),
        _held_by("org-invitation"),
        paged=True,
        shared=True,
        **_AS_THEM,
    ),
    Query(
        "orgs/list-invitation-teams",
        "orgs",
        shapes.TEAM,
        lambda state, key: {Key("team", it): state[Key("team", it)] for it in state[key]["teams"]},
        "org-invitation",
        paged=True,
    ),
    Query(
        "orgs/list-outside-collaborators",
        "orgs",
        PERSON,
        _if_owned_by("org", _outside_collaborators),
        paged=True,
        among=_holders,
        requirement="ORGS-034",
        offer=None,
    ),
    Query("teams/get-by-name", "orgs", shapes.TEAM, about="team", single=True),
    Query(
        "teams/list-for-authenticated-user",
        "orgs",
        shapes.TEAM,
        _teams_of,
        paged=True,
        shared=True,
        **_AS_THEM,
    ),
    Query(
        "repos/list-teams",
        "orgs",
        shapes.TEAM.but(level=at("permission", level)).promising("ORGS-050", "level"),
        _if_owned_by(
            "org", lambda state, _: {key: it for key, it in state.of("team").items() if it["level"]}
        ),
        paged=True,
        shared=True,
        offer="ORGS-050",
    ),
]
