"""The standings, by each source of a grant."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import pytest

from conformance.checks.access.matrix.stage import Stage
from conformance.client.agent import Agent
from conformance.client.sharing import Org, Team, invite, share, unshare
from conformance.errors import SetupFailed, Unsupported, setting_up
from conformance.model.levels import Level
from conformance.world.world import World

Build = Callable[[World], Stage]
Grant = Callable[[Stage, Agent, Level], Callable[[], None]]  # Returns how to take it back.

_HOLDERS = {Level.READ: "reader", Level.WRITE: "writer", Level.ADMIN: "admin"}


@dataclass(frozen=True)
class Scene:
    """One check's share of the matrix: a source, and the stages that its standings need."""

    source: str
    builds: Sequence[Build]


def across(scenes: Sequence[Scene]) -> pytest.MarkDecorator:
    return pytest.mark.parametrize("scene", scenes, ids=[scene.source for scene in scenes])


def anonymous(world: World) -> Agent:
    return Agent("", world.anonymous, world.name)


@setting_up("ORGS-002")
def invite_to_org(org: Org, agent: Agent, *teams: Team) -> int | None:
    """Return the invitation's id, or None where the backend admits a member at once."""
    team_ids = [org.owner.http.get(team.path).doc().number("id") for team in teams]
    body: dict[str, object] = {"invitee_login": agent.login, "team_ids": team_ids}
    reply = org.owner.http.post(f"{org.path}/invitations", json=body)
    if reply.status == 422:  # GitHub knows an invitee by id alone.
        body = {"invitee_id": agent.http.get("/user").doc().number("id"), "team_ids": team_ids}
        reply = org.owner.http.post(f"{org.path}/invitations", json=body)
    reply.expect_ok()
    return None if agent.login in org.members() else reply.doc().number("id")


def _personal(world: World) -> Stage:
    return Stage(world)


def _in_org(world: World) -> Stage:
    return Stage(world, world.org())


def _directly(stage: Stage, agent: Agent, level: Level) -> Callable[[], None]:
    share(stage.repo, by=stage.owner, to=agent, level=level)
    return partial(unshare, stage.repo, by=stage.owner, collaborator=agent)


def _by_team(stage: Stage, agent: Agent, level: Level) -> Callable[[], None]:
    team = stage.world.org().create_team(agent)
    team.grant(stage.repo, level)
    return partial(team.revoke, stage.repo)


def _outside(place: Build, world: World) -> Stage:
    stage = place(world)
    stage.stand("stranger", world.agent("stranger"))
    carol = world.agent("carol")
    with suppress(SetupFailed):  # A backend that cannot share must still keep strangers out.
        if invite(stage.repo, by=stage.owner, to=carol, level=Level.ADMIN) is not None:
            stage.stand("invited collaborator", carol)
    return stage


def _outside_personal(world: World) -> Stage:
    stage = _outside(_personal, world)
    stage.stand("anonymous", anonymous(world))
    forged = world.anonymous.signed("bad-token", secrets.token_hex(20))
    stage.stand("bad token", Agent("", forged, world.name))
    return stage


def _outside_in_org(world: World) -> Stage:
    stage, org = _outside(_in_org, world), world.org()
    team, erin = org.create_team(), world.outsider_to(org)
    team.grant(stage.repo, Level.ADMIN)
    stage.stand("member outside the team", world.agent("bob"))
    if invite_to_org(org, erin, team) is not None:
        stage.stand("invited to the team", erin)
    return stage


def _outside_default(world: World) -> Stage:
    org = world.org(Level.ADMIN)
    stage, erin = Stage(world, org), world.outsider_to(org)
    stage.stand("stranger", world.agent("stranger"))
    if invite_to_org(org, erin) is not None:
        stage.stand("invited to the organization", erin)
    return stage


def _granted(place: Build, grant: Grant, levels: Sequence[Level], world: World) -> Stage:
    if place is _personal and world.run.selection.profile == "github":
        raise Unsupported("GitHub has no levels on a personal repository")
    stage = place(world)
    for part, level in zip(("bob", "carol"), levels, strict=False):
        grant(stage, world.agent(part), level)
        stage.stand(_HOLDERS[level], world.agent(part), level)
    return stage


def _granted_by_default(level: Level, world: World) -> Stage:
    stage = Stage(world, world.org(level))
    stage.stand(_HOLDERS[level], world.agent("bob"), level)
    return stage


def _revoked(place: Build, grant: Grant, world: World) -> Stage:
    stage, bob = place(world), world.agent("bob")
    stage.revoke = grant(stage, bob, Level.ADMIN)
    stage.stand("revoked admin", bob)
    return stage


def _removed_from_org(world: World) -> Stage:
    org = world.org(Level.ADMIN)
    stage, erin = Stage(world, org), world.outsider_to(org)
    org.admit(erin)
    stage.revoke = partial(org.remove, erin)
    stage.stand("removed member", erin)
    return stage


def _public(world: World) -> Stage:
    stage = Stage(world, private=False)
    stage.stand("anonymous", anonymous(world), Level.READ)
    stage.stand("stranger", world.agent("stranger"), Level.READ)
    return stage


_GRANTS: dict[str, tuple[Build, Grant]] = {
    "personal": (_personal, _directly),
    "org-direct": (_in_org, _directly),
    "team": (_in_org, _by_team),
}
# The organizations have two members, so the three levels take two stages.
_SHIFTS = ((Level.READ, Level.WRITE), (Level.ADMIN,))

OUTSIDERS = (
    Scene("personal", [_outside_personal]),
    Scene("org-direct-and-team", [_outside_in_org]),
    Scene("org-default", [_outside_default]),
)
GRANTED = (
    *(
        Scene(source, [partial(_granted, place, grant, levels) for levels in _SHIFTS])
        for source, (place, grant) in _GRANTS.items()
    ),
    Scene("org-default", [partial(_granted_by_default, level) for level in _HOLDERS]),
)
REVOKED = (
    *(Scene(source, [partial(_revoked, *how)]) for source, how in _GRANTS.items()),
    Scene("org-default", [_removed_from_org]),
)
PUBLIC = (Scene("public", [_public]),)
