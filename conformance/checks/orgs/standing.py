"""How someone stands in an organization, for the checks of this area to share."""

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.sharing import Org, Team, share
from conformance.client.things import Repo
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World

DEFAULT = "default_repository_permission"


@setting_up("ORGS-027")
def owners(org: Org) -> list[str]:
    return pluck(org.owner.http.get_all(f"{org.path}/members", {"role": "admin"}), "login")


def restore_default_afterwards(world: World, org: Org) -> None:
    world.afterwards(lambda: org.owner.http.patch(org.path, json={DEFAULT: "none"}))


def repo_of(world: World, org: Org) -> Repo:
    """One without grants, for checks that give it none."""
    return world.shared(f"a repository of {org.login}", org.create_repo)


COLLABORATORS = {"bob": Level.WRITE, "carol": Level.ADMIN, "dave": Level.READ}


def with_collaborators(world: World) -> Repo:
    """One of the standing organization, shared directly with `COLLABORATORS`. Only read it."""
    org = world.org()  # Where members cannot be removed, it changes during a run.

    def make() -> Repo:
        repo = org.create_repo()
        for part, level in COLLABORATORS.items():
            share(repo, by=world.agent("alice"), to=world.agent(part), level=level)
        return repo

    return world.shared(f"collaborators in {org.login}", make)


def team_with_its_repo(world: World, member: Agent) -> tuple[Team, Repo]:
    """A standing team of `member`, and a repository that it alone may read. Change neither."""
    org = world.org()
    team = world.team_of(org, member)
    repo = world.borrowed(f"a repository of {team.slug}", org.create_repo)
    team.grant(repo, Level.READ)  # Anew, since revoking another grant may have taken this one too.
    return team, repo


def make_maintainer(world: World, team: Team, agent: Agent) -> None:
    """For this check only: a backend that gives a maintainer too much must spoil no other."""
    team.add(agent, role="maintainer")
    world.afterwards(lambda: team.remove(agent))
