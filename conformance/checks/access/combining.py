"""How several grants add up to one level."""

from collections.abc import Callable
from itertools import permutations

import pytest

from conformance.checks.access.granting import (
    SOURCES,
    Holding,
    Regrant,
    direct_grant,
    team_grant,
)
from conformance.checks.access.vault import Vault
from conformance.checks.depth import deep
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import expect_level
from conformance.model.levels import Level
from conformance.world.world import World

NONE, READ, WRITE, ADMIN = Level
Source = Callable[[Vault, Agent], Regrant]

each_revocable_source = pytest.mark.parametrize(
    ("in_org", "source"),
    [(False, direct_grant), deep(True, direct_grant), (True, team_grant)],
    ids=["personal", "org-direct", "team"],
)


@pytest.mark.requirement("ACCESS-016")
@pytest.mark.parametrize("default", Level, ids=lambda level: f"default-{level.word}")
def test_the_highest_grant_wins(world: World, bob: Agent, default: Level) -> None:
    vault = Vault(world, world.org(default))
    set_team, set_direct = team_grant(vault, bob), direct_grant(vault, bob)
    # Like GitHub, a backend may turn down a direct grant that is below the default.
    lowest = READ if default <= READ or _accepts_a_reader(vault, bob) else default

    for team in Level:
        if team:
            set_team(team)
        for direct in (*(level for level in Level if level >= lowest), NONE):
            set_direct(direct)
            grants = f"by default {default.word}, team {team.word} and direct {direct.word}"
            expect_level(bob, vault.repo, max(default, team, direct), grants)


def _accepts_a_reader(vault: Vault, agent: Agent) -> bool:
    path = f"{vault.repo.path}/collaborators/{agent.login}"
    return vault.owner.http.put(path, json={"permission": "pull"}).status != 422


@pytest.mark.requirement("ACCESS-016")
def test_the_highest_of_several_teams_wins(world: World, bob: Agent) -> None:
    vault = Vault(world, world.org())
    set_older, set_newer = team_grant(vault, bob), team_grant(vault, bob)

    for older, newer in permutations((READ, WRITE, ADMIN), 2):
        set_older(older)
        set_newer(newer)
        expect_level(
            bob, vault.repo, max(older, newer), f"by teams of {older.word} and {newer.word}"
        )


@pytest.mark.requirement("ACCESS-017")
@each_revocable_source
def test_a_new_level_holds_at_once(world: World, bob: Agent, in_org: bool, source: Source) -> None:
    vault = Vault(world, world.org() if in_org else None)
    regrant = source(vault, bob)

    for level in (READ, WRITE, ADMIN, WRITE, READ, ADMIN, READ):  # Every step between two levels.
        regrant(level)
        expect_level(bob, vault.repo, level, "just after it was granted")


@pytest.mark.requirement("ACCESS-018")
@pytest.mark.parametrize(
    ("removed", "kept"),
    [(direct_grant, team_grant), (team_grant, direct_grant), (team_grant, team_grant)],
    ids=["direct-then-team", "team-then-direct", "team-then-team"],
)
def test_removing_one_grant_leaves_the_others(
    world: World, bob: Agent, removed: Source, kept: Source
) -> None:
    vault = Vault(world, world.org(READ))
    set_higher, set_lower = removed(vault, bob), kept(vault, bob)
    set_lower(WRITE)
    set_higher(ADMIN)

    set_higher(NONE)
    expect_level(bob, vault.repo, WRITE, "after the higher grant was removed")

    set_lower(NONE)
    expect_level(bob, vault.repo, READ, "when only the default is left")


@pytest.mark.requirement("ACCESS-018")
def test_leaving_a_team_leaves_the_other_grants(world: World, bob: Agent) -> None:
    vault = Vault(world, world.org())
    direct_grant(vault, bob)(READ)
    left, other = vault.organization.create_team(bob), vault.organization.create_team(bob)
    left.grant(vault.repo, ADMIN)
    other.grant(vault.repo, WRITE)

    left.remove(bob)
    expect_level(bob, vault.repo, WRITE, "when one team is left")

    other.remove(bob)
    expect_level(bob, vault.repo, READ, "when only the direct grant is left")


@pytest.mark.requirement("ACCESS-026")
@each_revocable_source
def test_a_grant_does_not_reach_a_sibling(
    world: World, bob: Agent, in_org: bool, source: Source
) -> None:
    granted, sibling = (Vault(world, world.org() if in_org else None) for _ in range(2))
    source(granted, bob)(ADMIN)

    expect_level(bob, granted.repo, ADMIN, "where it was granted")
    expect_level(bob, sibling.repo, NONE, "on another repository of the same owner")


@pytest.mark.requirement("ACCESS-026")
def test_owning_a_namesake_gives_nothing(world: World, bob: Agent) -> None:
    vault = Vault(world)
    bob.create_repo(name=vault.repo.name)

    expect_level(bob, vault.repo, NONE, "as the owner of a repository of the same name")


@pytest.mark.requirement("ACCESS-026")
def test_a_default_does_not_reach_beyond_its_organization(world: World, bob: Agent) -> None:
    expect_level(bob, Vault(world, world.org(ADMIN)).repo, ADMIN, "by default")

    expect_level(bob, Vault(world, world.org()).repo, NONE, "in another organization")
    expect_level(bob, Vault(world).repo, NONE, "on a repository of the organization's owner")


@pytest.mark.requirement("ACCESS-037")
@pytest.mark.parametrize("holding", [SOURCES[0], SOURCES[-1]])  # The model has the others.
def test_reported_permissions_are_the_enforced_ones(
    world: World, bob: Agent, holding: Holding
) -> None:
    for vault, level in holding(world, bob):
        _expect_reported(vault, bob, level)
    _expect_reported(vault, vault.owner, ADMIN)


def _expect_reported(vault: Vault, agent: Agent, level: Level) -> None:
    wanted = {held.github_word: held <= level for held in (READ, WRITE, ADMIN)}
    listed = [doc for doc in agent.http.get_all("/user/repos") if doc.get("id") == vault.repo.id]
    fetched = agent.http.get(vault.repo.path).doc()
    for doc in (fetched, *(doc for doc in listed if "permissions" in doc)):
        reported = {name: doc.doc("permissions").get(name, False) for name in wanted}
        expect(f"the permissions reported for {level.word}", reported).equals(wanted)
    expect_level(agent, vault.repo, level, "as reported")
