"""Granting a team a repository."""

import pytest

from conformance.checks.orgs.standing import repo_of
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_level, expect_permissions, the_one
from conformance.client.sharing import share
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World


@pytest.mark.requirement("ORGS-006")
def test_a_grant_opens_one_repository_to_one_team(world: World, bob: Agent, carol: Agent) -> None:
    org = world.org()
    repo, other = org.create_repo(), repo_of(world, org)
    team = org.create_team(bob)
    org.create_team(carol)

    team.grant(repo, Level.READ)

    bob.http.get(repo.path).expect_ok()
    bob.http.get(other.path).expect(403, 404)
    carol.http.get(repo.path).expect(403, 404)


@pytest.mark.requirement("ORGS-009")
def test_revoking_ends_one_grant(world: World, alice: Agent, bob: Agent, carol: Agent) -> None:
    org = world.org()
    repo, other = org.create_repo(), org.create_repo()
    team = org.create_team(bob)
    for grantee, granted in ((team, repo), (team, other), (org.create_team(carol), repo)):
        grantee.grant(granted, Level.READ)
    with setting_up("ORGS-006"):
        bob.http.get(repo.path).expect_ok()

    alice.http.delete(f"{team.path}/repos/{repo.full_name}").expect_ok()

    bob.http.get(repo.path).expect(403, 404)
    for agent, readable in ((bob, other), (carol, repo), (alice, repo)):
        agent.http.get(readable.path).expect_ok()


@pytest.mark.requirement("ORGS-043")
def test_a_team_gets_the_level_named(world: World, alice: Agent, bob: Agent) -> None:
    org = world.org()
    repo, team = org.create_repo(), org.create_team(bob)

    for level in (Level.READ, Level.WRITE, Level.ADMIN):
        grant = {"permission": level.word}
        alice.http.put(f"{team.path}/repos/{repo.full_name}", json=grant).expect_ok()
        expect_level(bob, repo, level)


@pytest.mark.requirement("ORGS-044")
def test_a_team_lists_its_repositories_with_its_level(world: World, alice: Agent) -> None:
    org = world.org()
    team = org.create_team()
    levels = {org.create_repo(): level for level in (Level.READ, Level.WRITE, Level.ADMIN)}
    for repo, level in levels.items():
        team.grant(repo, level)
    org.create_team().grant(org.create_repo(), Level.READ)

    repos = alice.http.get_all(f"{team.path}/repos")

    expect("its repositories", pluck(repos, "full_name")).holds_exactly(r.full_name for r in levels)
    for repo, level in levels.items():
        entry = the_one(repos, "full_name", repo.full_name)
        if "role_name" in entry:
            expect("the role", entry["role_name"]).is_one_of(level.word, level.github_word)
        else:
            expect_permissions(repo.name, entry, level)


@pytest.mark.requirement("ORGS-045")
def test_a_foreign_repository_cannot_be_granted(
    world: World, alice: Agent, bob: Agent, dave: Agent
) -> None:
    org = world.org()
    team = org.create_team(bob)
    hidden, readable = dave.create_repo(), dave.create_repo()
    share(readable, by=dave, to=alice, level=Level.READ)

    for repo in (hidden, readable):
        grant = f"{team.path}/repos/{repo.full_name}"
        alice.http.put(grant, json={"permission": "admin"}).expect_refusal()

        expect_level(bob, repo, Level.NONE)
    team.grant(org.create_repo(), Level.ADMIN)
