"""What belonging to a team or an organization gives, and that authorship gives nothing."""

import pytest

from conformance.checks.access.granting import direct_grant
from conformance.checks.access.vault import Vault
from conformance.checks.orgs.standing import repo_of
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import expect_level
from conformance.client.things import Comment, Memory
from conformance.model.levels import Level
from conformance.world.world import World

NONE, READ, WRITE, ADMIN = Level


@pytest.mark.requirement("ACCESS-020")
def test_joining_a_team_gives_all_its_grants(world: World, bob: Agent, carol: Agent) -> None:
    org = world.org()
    team = org.create_team(carol)
    granted = {READ: Vault(world, org), ADMIN: Vault(world, org)}
    for level, vault in granted.items():
        team.grant(vault.repo, level)
        expect_level(bob, vault.repo, NONE, "before joining the team")

    team.add(bob)
    for level, vault in granted.items():
        expect_level(bob, vault.repo, level, "after joining the team")


@pytest.mark.requirement("ACCESS-021")
def test_an_outside_collaborator_has_no_share_in_the_default(world: World, dave: Agent) -> None:
    org = world.org(ADMIN)
    shared, other = Vault(world, org), repo_of(world, org)
    direct_grant(shared, dave)(READ)

    expect_level(dave, shared.repo, READ, "as an outside collaborator")
    expect_level(dave, other, NONE, "as an outside collaborator on another repository")


def _written_by(vault: Vault, author: Agent) -> tuple[Memory, Comment]:
    direct_grant(vault, author)(WRITE)
    memory = author.remember(vault.repo, vault.text)
    return memory, author.comment(memory, vault.text)


def _expect_frozen(vault: Vault, author: Agent, memory: Memory, comment: Comment) -> None:
    author.http.patch(memory.path, json={"title": "Rewritten"}).expect_refusal()
    author.http.patch(memory.path, json={"state": "closed"}).expect_refusal()
    author.http.patch(comment.path, json={"body": "Rewritten"}).expect_refusal()
    author.http.delete(comment.path).expect_refusal()

    now = vault.owner.read(memory)
    expect("the title and state", [now.title, now.state]).equals([memory.title, "open"])
    expect("the comments", [c.body for c in vault.owner.comments(memory)]).equals([comment.body])
    vault.owner.edit(memory, title="Rewritten")


@pytest.mark.requirement("ACCESS-035")
def test_a_former_collaborator_loses_what_they_wrote(world: World, bob: Agent) -> None:
    vault = Vault(world, repo=world.unshared())
    memory, comment = _written_by(vault, bob)
    vault.owner.edit(memory, body=f"For @{bob.login}", assignees=[bob.login])

    direct_grant(vault, bob)(NONE)

    for path in (memory.path, f"{memory.path}/comments", comment.path):
        expect("the refusal", bob.http.get(path).expect_refusal().text).lacks(vault.secret)
    for role in ("author", "assignee", "mentions", "commenter", "involves"):
        query = f"{role}:{bob.login} repo:{vault.repo.full_name} is:issue"
        found = bob.http.get("/search/issues", params={"q": query})
        expect(f"a search by {role}", found.text).lacks(vault.secret)
    for role in ("created", "assigned", "mentioned"):
        listed = bob.http.get("/issues", params={"filter": role})
        expect(f"the list of {role} issues", listed.text).lacks(vault.secret)
    _expect_frozen(vault, bob, memory, comment)


@pytest.mark.requirement("ACCESS-024")
def test_a_former_writer_cannot_change_what_they_wrote(world: World, bob: Agent) -> None:
    vault = Vault(world)
    memory, comment = _written_by(vault, bob)

    direct_grant(vault, bob)(READ)

    _expect_frozen(vault, bob, memory, comment)
