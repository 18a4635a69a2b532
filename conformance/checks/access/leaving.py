"""What ends when someone leaves a team or an organization, and what authorship leaves behind."""

import pytest

from conformance.checks.access.gauging import direct_grant, expect_level
from conformance.checks.access.matrix import Stage
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.sharing import Team
from conformance.client.things import Comment, Memory
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World

NONE, READ, WRITE, ADMIN = Level


@pytest.mark.requirement("ACCESS-020")
def test_a_team_s_grants_follow_its_membership(world: World, bob: Agent, carol: Agent) -> None:
    org = world.org()
    team = org.create_team(carol)
    granted = {READ: Stage(world, org), ADMIN: Stage(world, org)}
    for level, stage in granted.items():
        team.grant(stage.repo, level)
        expect_level(stage, bob, NONE, "before joining the team")

    team.add(bob)
    for level, stage in granted.items():
        expect_level(stage, bob, level, "after joining the team")

    team.remove(bob)
    for stage in granted.values():
        expect_level(stage, bob, NONE, "after leaving the team")


@pytest.mark.requirement("ACCESS-019")
def test_removing_one_team_member_leaves_the_rest(world: World, bob: Agent, carol: Agent) -> None:
    stage = Stage(world, world.org())
    team = stage.organization.create_team(bob, carol)
    team.grant(stage.repo, WRITE)

    team.remove(bob)

    expect_level(stage, carol, WRITE, "after someone else left the team")


@pytest.mark.requirement("ACCESS-021")
def test_leaving_an_organization_ends_its_grants(world: World, bob: Agent) -> None:
    org = world.org(READ)
    erin, by_default, by_team = world.outsider_to(org), Stage(world, org), Stage(world, org)
    org.admit(erin)
    org.create_team(erin, bob).grant(by_team.repo, WRITE)
    expect_level(by_default, erin, READ, "as a member")
    expect_level(by_team, erin, WRITE, "as a member of the team")

    org.remove(erin)

    expect_level(by_default, erin, NONE, "after leaving the organization")
    expect_level(by_team, erin, NONE, "after leaving the team's organization")
    expect_level(by_team, bob, WRITE, "after someone else left the organization")

    org.admit(erin)
    expect_level(by_team, erin, READ, "after rejoining the organization but not the team")


@pytest.mark.requirement("ACCESS-021")
def test_an_outside_collaborator_has_no_share_in_the_default(world: World, dave: Agent) -> None:
    org = world.org(ADMIN)
    shared, other = Stage(world, org), Stage(world, org)
    direct_grant(shared, dave)(READ)

    expect_level(shared, dave, READ, "as an outside collaborator")
    expect_level(other, dave, NONE, "as an outside collaborator on another repository")


@pytest.mark.requirement("ACCESS-022")
def test_deleting_a_team_ends_its_grants(
    world: World, alice: Agent, bob: Agent, carol: Agent
) -> None:
    org = world.org()
    old, new, team = Stage(world, org), Stage(world, org), org.create_team(bob)
    team.grant(old.repo, WRITE)
    expect_level(old, bob, WRITE, "as a member of the team")

    alice.http.delete(team.path).expect_ok()
    expect_level(old, bob, NONE, "after the team was deleted")

    with setting_up("ORGS-004"):
        created = alice.http.post(f"{org.path}/teams", json={"name": team.slug}).doc()
        namesake = Team(org, created.text("slug"))
    namesake.add(carol)
    namesake.grant(new.repo, WRITE)
    expect_level(old, carol, NONE, "by a new team of the deleted one's name")
    expect_level(new, bob, NONE, "as a member of the deleted team")


def _written_by(stage: Stage, author: Agent) -> tuple[Memory, Comment]:
    direct_grant(stage, author)(WRITE)
    memory = author.remember(stage.repo, stage.text)
    return memory, author.comment(memory, stage.text)


def _expect_frozen(stage: Stage, author: Agent, memory: Memory, comment: Comment) -> None:
    author.http.patch(memory.path, json={"title": "Rewritten"}).expect_refusal()
    author.http.patch(memory.path, json={"state": "closed"}).expect_refusal()
    author.http.patch(comment.path, json={"body": "Rewritten"}).expect_refusal()
    author.http.delete(comment.path).expect_refusal()

    now = stage.owner.read(memory)
    expect("the title and state", [now.title, now.state]).equals([memory.title, "open"])
    expect("the comments", [c.body for c in stage.owner.comments(memory)]).equals([comment.body])
    stage.owner.edit(memory, title="Rewritten")


@pytest.mark.requirement("ACCESS-035")
def test_a_former_collaborator_loses_what_they_wrote(world: World, bob: Agent) -> None:
    stage = Stage(world)
    memory, comment = _written_by(stage, bob)
    stage.owner.edit(memory, body=f"For @{bob.login}", assignees=[bob.login])

    direct_grant(stage, bob)(NONE)

    for path in (memory.path, f"{memory.path}/comments", comment.path):
        expect("the refusal", bob.http.get(path).expect_refusal().text).lacks(stage.secret)
    for role in ("author", "assignee", "mentions", "commenter", "involves"):
        query = f"{role}:{bob.login} repo:{stage.repo.full_name} is:issue"
        found = bob.http.get("/search/issues", params={"q": query})
        expect(f"a search by {role}", found.text).lacks(stage.secret)
    for role in ("created", "assigned", "mentioned"):
        listed = bob.http.get("/issues", params={"filter": role})
        expect(f"the list of {role} issues", listed.text).lacks(stage.secret)
    _expect_frozen(stage, bob, memory, comment)


@pytest.mark.requirement("ACCESS-024")
def test_a_former_writer_cannot_change_what_they_wrote(world: World, bob: Agent) -> None:
    stage = Stage(world)
    memory, comment = _written_by(stage, bob)

    direct_grant(stage, bob)(READ)

    _expect_frozen(stage, bob, memory, comment)
