"""Granting a team a repository."""

import pytest

from conformance.checks.orgs.standing import repo_of, team_with_its_repo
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
    team = world.team_of(org, bob)
    world.team_of(org, carol)

    team.grant(repo, Level.READ)

    bob.http.get(repo.path).expect_ok()
    bob.http.get(other.path).expect(403, 404)
    carol.http.get(repo.path).expect(403, 404)


@pytest.mark.requirement("ORGS-009")
def test_revoking_ends_one_grant(world: World, alice: Agent, bob: Agent, carol: Agent) -> None:
    org = world.org()
    repo, (team, other) = org.create_repo(), team_with_its_repo(world, bob)
    for grantee in (team, world.team_of(org, carol)):
        grantee.grant(repo, Level.READ)
    with setting_up("ORGS-006"):
        bob.http.get(repo.path).expect_ok()

    alice.http.delete(f"{team.path}/repos/{repo.full_name}").expect_ok()

    bob.http.get(repo.path).expect(403, 404)
    for agent, readable in ((bob, other), (carol, repo), (alice, repo)):
        agent.http.get(readable.path).expect_ok()


@pytest.mark.requirement("ORGS-043")
def test_a_team_gets_the_level_named(world: World, alice: Agent, bob: Agent) -> None:
    org = world.org()
    repo, team = org.create_repo(), world.team_of(org, bob)

    for level in (Level.READ, Level.WRITE, Level.ADMIN):
        grant = {"permission": level.word}
        alice.http.put(f"{team.path}/repos/{repo.full_name}", json=grant).expect_ok()
        expect_level(bob, repo, level)


@pytest.mark.requirement("ORGS-044")
def test_each_repository_of_a_team_has_its_own_level(
    world: World, alice: Agent, bob: Agent
) -> None:
    team, readable = team_with_its_repo(world, bob)
    team.grant(governed := team.org.create_repo(), Level.ADMIN)
    closed = repo_of(world, team.org)

    repos = alice.http.get_all(f"{team.path}/repos")

    expect("its repositories", pluck(repos, "full_name")).lacks(closed.full_name)
    for repo, level in ((readable, Level.READ), (governed, Level.ADMIN)):
        entry = the_one(repos, "full_name", repo.full_name)
        if "role_name" in entry:
            expect("the role", entry["role_name"]).is_one_of(level.word, level.github_word)
        else:
            expect_permissions(repo.name, entry, level)


@pytest.mark.requirement("ORGS-045")
def test_a_foreign_repository_cannot_be_granted(
    world: World, alice: Agent, bob: Agent, dave: Agent
) -> None:
    (team, _), repo = team_with_its_repo(world, bob), dave.create_repo()
    grant = f"{team.path}/repos/{repo.full_name}"

    alice.http.put(grant, json={"permission": "admin"}).expect_refusal()
    share(repo, by=dave, to=alice, level=Level.READ)
    alice.http.put(grant, json={"permission": "admin"}).expect_refusal()

    expect_level(bob, repo, Level.NONE)
