"""Sets and changes one grant on a stage, whatever its source."""

from collections.abc import Callable

from conformance.checks.access.matrix import Stage
from conformance.client.agent import Agent
from conformance.client.sharing import share, unshare
from conformance.model.levels import Level

Regrant = Callable[[Level], None]


def direct_grant(stage: Stage, agent: Agent) -> Regrant:
    """A way to set `agent`'s direct grant to any level, none included."""

    def regrant(level: Level) -> None:
        if level:
            share(stage.repo, by=stage.owner, to=agent, level=level)
        else:
            unshare(stage.repo, by=stage.owner, collaborator=agent)

    return regrant


def team_grant(stage: Stage, *members: Agent) -> Regrant:
    """The same for a new team of `members`, on the stage of an organization."""
    team = stage.organization.create_team(*members)
    return lambda level: team.grant(stage.repo, level) if level else team.revoke(stage.repo)
