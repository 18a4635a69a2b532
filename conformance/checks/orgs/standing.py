"""How someone stands in an organization, for the checks of this area to share."""

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.observe import listed
from conformance.client.sharing import Org, Team
from conformance.client.things import Repo
from conformance.errors import setting_up
from conformance.world.world import World

DEFAULT = "default_repository_permission"


@setting_up("ORGS-027")
def owners(org: Org) -> list[str]:
    return pluck(org.owner.http.get_all(f"{org.path}/members", {"role": "admin"}), "login")


@setting_up("ORGS-005")
def seated(team: Team) -> list[str]:
    """A team's members, leaving out the owner, whom some backends put in every new team."""
    owner = team.org.owner
    return [
        login for login in listed(owner, f"{team.path}/members", "login") if login != owner.login
    ]


@setting_up("ORGS-004")
def id_of(team: Team) -> int:
    return team.org.owner.http.get(team.path).doc().number("id")


def restore_default_afterwards(world: World, org: Org) -> None:
    world.afterwards(lambda: org.owner.http.patch(org.path, json={DEFAULT: "none"}))


def repo_of(world: World, org: Org) -> Repo:
    """One without grants, for checks that give it none."""
    return world.shared(f"a repository of {org.login}", org.create_repo)


def make_maintainer(world: World, team: Team, agent: Agent) -> None:
    """For this check only: a backend that gives a maintainer too much must spoil no other."""
    team.add(agent, role="maintainer")
    world.afterwards(lambda: team.remove(agent))
