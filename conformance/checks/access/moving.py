"""Access when a repository changes its visibility, its owner or its name."""

from dataclasses import replace

import pytest

from conformance.checks.access.gauging import direct_grant, expect_level, team_grant
from conformance.checks.access.matrix import Stage
from conformance.checks.access.matrix.scenes import anonymous
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.sharing import invite
from conformance.client.things import Repo
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World

NONE, READ, WRITE, ADMIN = Level


def _expect_hidden(stage: Stage, agent: Agent, repo: Repo) -> None:
    """Nothing shows under `repo`'s name, which may be a former one."""
    for path in (repo.path, f"{repo.path}/issues", f"{repo.path}/issues/{stage.memory.number}"):
        reply = agent.http.get(path, follow=True).expect_refusal()
        expect("the refusal", reply.text).lacks(stage.secret)
    query = f"{stage.cue} repo:{repo.full_name} is:issue"
    expect("a search", agent.http.get("/search/issues", params={"q": query}).text).lacks(
        stage.secret
    )


def _transfer(stage: Stage, new_owner: str) -> Repo:
    """Move the stage along with its repository, and return the repository as it was."""
    former, body = stage.repo, {"new_owner": new_owner}
    stage.repo = replace(former, owner=new_owner)
    stage.owner.http.post(f"{former.path}/transfer", json=body).expect_ok()
    stage.world.eventually(lambda: stage.owner.http.get(stage.repo.path).expect_ok())
    return former


@pytest.mark.requirement("ACCESS-030")
def test_turning_private_hides_a_repository(world: World, bob: Agent, stranger: Agent) -> None:
    stage = Stage(world, private=False)
    direct_grant(stage, bob)(WRITE)
    expect_level(stage, stranger, READ, "while the repository is public")
    with setting_up("SEARCH-001"):
        world.eventually(
            lambda: expect("a search", stranger.search(stage.repo, stage.cue)).differs_from([])
        )

    stage.owner.http.patch(stage.repo.path, json={"private": True}).expect_ok()

    _expect_hidden(stage, stranger, stage.repo)
    _expect_hidden(stage, anonymous(world), stage.repo)
    expect_level(stage, bob, WRITE, "after the repository turned private")


@pytest.mark.requirement("ACCESS-031")
def test_a_transfer_ends_the_old_default(world: World, bob: Agent) -> None:
    stage = Stage(world, world.org(WRITE))
    expect_level(stage, bob, WRITE, "by default")

    former = _transfer(stage, world.org().login)

    expect_level(stage, bob, NONE, "after a transfer to an organization whose default is none")
    _expect_hidden(stage, bob, former)


@pytest.mark.requirement("ACCESS-031")
def test_a_transfer_ends_the_old_teams_grants(world: World, bob: Agent) -> None:
    stage = Stage(world, world.org())
    team_grant(stage, bob)(ADMIN)
    expect_level(stage, bob, ADMIN, "by team")

    _transfer(stage, world.org(READ).login)

    expect_level(stage, bob, READ, "after a transfer to an organization whose default is read")


@pytest.mark.requirement("ACCESS-031")
def test_a_transfer_brings_the_new_default(world: World, bob: Agent, stranger: Agent) -> None:
    stage = Stage(world)
    expect_level(stage, bob, NONE, "before the transfer")

    former = _transfer(stage, world.org(WRITE).login)

    expect_level(stage, bob, WRITE, "after a transfer to an organization whose default is write")
    expect_level(stage, stranger, NONE, "outside the new organization")
    _expect_hidden(stage, stranger, former)


@pytest.mark.requirement("ACCESS-032")
@pytest.mark.parametrize("fate", ["deleted", "renamed"])
def test_a_reused_name_inherits_no_grant(
    world: World, bob: Agent, carol: Agent, dave: Agent, fate: str
) -> None:
    old = Stage(world, world.org())
    name = old.repo.name
    direct_grant(old, bob)(WRITE)
    team_grant(old, carol)(WRITE)
    invitation = invite(old.repo, by=old.owner, to=dave, level=WRITE)
    for holder in (bob, carol):
        expect_level(old, holder, WRITE, "as granted")

    if fate == "deleted":
        old.owner.http.delete(old.repo.path).expect_ok()
    else:
        renamed = old.owner.http.patch(old.repo.path, json={"name": world.name()})
        old.repo = Repo.of(renamed.doc())
    new = Stage(world, old.org, name=name)
    if invitation is not None:
        dave.http.patch(f"/user/repository_invitations/{invitation}")

    for holder in (bob, carol, dave):
        expect_level(new, holder, NONE, f"on a new repository with the name of the {fate} one")
        if fate == "renamed":
            expect_level(old, holder, WRITE, "under the new name")
