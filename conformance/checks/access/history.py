"""The memories' history is read-only, so no trial has someone who may push to it."""

import pytest

from conformance.checks.access.granting import Holding, each_source
from conformance.checks.access.vault import Vault
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.git import Git, Store
from conformance.client.wire import Wire, update_accepted, whole_pack
from conformance.model.levels import Level
from conformance.world.world import World


def _expect_no_push(vault: Vault, *agents: Agent) -> None:
    git, repo = Git(vault.world, vault.owner), vault.memory.repo
    work = git.clone(repo, Store.HISTORY)
    ref, old, new = f"refs/heads/{work.branch}", work.sha(), work.commit({"forged.md": "Pushed"})

    for agent in agents:
        with vault.world.quota_permitting():
            reply = Wire(agent, git.url(repo, Store.HISTORY)).update(
                ref, old, new, whole_pack(work)
            )
            if update_accepted(reply) or reply.crashed:
                raise reply.violation("a push to the history to be refused")

    expect("the history's tip", git.refs(repo, Store.HISTORY).get(ref)).differs_from(new)


@pytest.mark.requirement("ACCESS-122")
@each_source
def test_not_even_an_admin_pushes_to_the_history(
    world: World, bob: Agent, holding: Holding
) -> None:
    [(vault, _)] = holding(world, bob, [Level.ADMIN])

    _expect_no_push(vault, bob)


@pytest.mark.requirement("ACCESS-122")
def test_the_public_cannot_push_to_the_history(world: World, stranger: Agent) -> None:
    _expect_no_push(Vault(world, private=False), stranger, Agent("", world.anonymous, world.name))
