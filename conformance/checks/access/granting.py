"""Sets and changes one grant on a vault, whatever its source."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

import pytest

from conformance.checks.access.vault import Vault
from conformance.client.agent import Agent
from conformance.client.sharing import share, unshare
from conformance.errors import Unsupported
from conformance.model.levels import Level
from conformance.world.world import World

Regrant = Callable[[Level], None]
_LEVELS = (Level.READ, Level.WRITE, Level.ADMIN)


def direct_grant(vault: Vault, agent: Agent) -> Regrant:
    """A way to set `agent`'s direct grant to any level, none included."""

    def regrant(level: Level) -> None:
        if level:
            share(vault.repo, by=vault.owner, to=agent, level=level)
        else:
            unshare(vault.repo, by=vault.owner, collaborator=agent)

    return regrant


def team_grant(vault: Vault, *members: Agent) -> Regrant:
    """The same for a team of `members`, on the vault of an organization."""
    team = vault.world.team_of(vault.organization, *members)
    return lambda level: team.grant(vault.repo, level) if level else team.revoke(vault.repo)


class Holding(Protocol):
    def __call__(
        self, world: World, agent: Agent, /, levels: Sequence[Level] = ...
    ) -> Iterator[tuple[Vault, Level]]: ...


def _regranted(source: Callable[[Vault, Agent], Regrant], *, in_org: bool) -> Holding:
    def holding(
        world: World, agent: Agent, levels: Sequence[Level] = _LEVELS
    ) -> Iterator[tuple[Vault, Level]]:
        if not in_org and world.run.selection.profile == "github":
            raise Unsupported("GitHub has no levels on a personal repository")
        vault = Vault(world, world.org() if in_org else None)
        regrant = source(vault, agent)
        for level in levels:
            regrant(level)
            yield vault, level

    return holding


def _by_default(
    world: World, _: Agent, levels: Sequence[Level] = _LEVELS
) -> Iterator[tuple[Vault, Level]]:
    return ((Vault(world, world.org(level)), level) for level in levels)


# `for vault, level in holding(world, bob)`: bob holds each level in turn.
SOURCES = [
    pytest.param(_regranted(direct_grant, in_org=False), id="personal"),
    pytest.param(
        _regranted(direct_grant, in_org=True), id="org-direct", marks=pytest.mark.clawmem_deep
    ),
    pytest.param(_regranted(team_grant, in_org=True), id="team"),
    pytest.param(_by_default, id="org-default"),
]
each_source = pytest.mark.parametrize("holding", SOURCES)
