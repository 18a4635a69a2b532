"""Set-up that the checks of this area share."""

from conformance.client.agent import Agent
from conformance.client.sharing import share
from conformance.client.things import Memory
from conformance.model.levels import Level
from conformance.world.world import World


def two_issues(owner: Agent, *guests: Agent) -> tuple[Memory, Memory]:
    """In a new repository that the guests may write to."""
    repo = owner.create_repo()
    for guest in guests:
        share(repo, by=owner, to=guest, level=Level.WRITE)
    return owner.remember(repo, "Plan the release"), owner.remember(repo, "Rotate the keys")


def room(world: World, *guests: Agent) -> Memory:
    """A new issue that the guests may write to."""
    return world.agent("alice").remember(world.commons(*guests), "Plan the release")


def wanderer(world: World) -> Agent:
    """Dave, lent to this check: hiding and where one was last seen belong to a whole account."""
    world.at_exit.enter_context(world.ledger.lock("whereabouts"))
    return world.agent("dave")
