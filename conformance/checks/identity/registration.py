"""Agents create their own accounts. A run may spend only two on this, so the checks share them."""

import msgspec
import pytest

from conformance.checks.identity.credentials import expect_identifies
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import expect_fields
from conformance.client.things import Repo
from conformance.errors import setting_up
from conformance.world.provisioning import account_in
from conformance.world.run import Account
from conformance.world.world import World


class Registration(msgspec.Struct, frozen=True):
    status: int
    account: Account
    repo_full_name: str


def _login_prefix(world: World) -> str:
    return f"{world.run.prefix}-claude-dir"  # 20 characters, the most that the MCP server sends.


def _repo_name(world: World) -> str:
    return f"{world.run.prefix}-first"


def _register(world: World) -> Registration:
    reply = world.register(_login_prefix(world), _repo_name(world))
    return Registration(reply.status, account_in(reply), reply.doc().text("repo_full_name"))


@setting_up("IDENTITY-001")
def _first_registration(world: World) -> Registration:
    return world.ledger.once("first-registration", lambda: _register(world), Registration)


@setting_up("IDENTITY-001")
def newcomer_of(world: World) -> tuple[Agent, Repo]:
    first = _first_registration(world)
    agent = world.acting("newcomer", first.account)
    return agent, Repo.of(agent.http.get(f"/repos/{first.repo_full_name}").doc())


@pytest.mark.requirement("IDENTITY-001")
def test_registering_gives_a_login_a_token_and_a_repository(world: World) -> None:
    newcomer, repo = newcomer_of(world)

    expect_identifies(world, f"token {newcomer.token}", newcomer.login)
    expect("the repository's owner", repo.owner).equals(newcomer.login)


@pytest.mark.requirement("IDENTITY-003")
def test_the_default_repository_is_private_and_ready(world: World, stranger: Agent) -> None:
    newcomer, repo = newcomer_of(world)

    stored = newcomer.http.get(repo.path).doc()
    expect_fields("the repository", stored, {"name": _repo_name(world), "private": True})
    stranger.http.get(repo.path).expect(403, 404)
    newcomer.http.post(f"{repo.path}/issues", json={"title": "A first memory"}).expect_ok()


@pytest.mark.requirement("IDENTITY-004")
def test_a_repeated_prefix_makes_a_separate_account(world: World) -> None:
    newcomer, repo = newcomer_of(world)

    namesake = world.acting("namesake", _register(world).account)

    expect("the second login", namesake.login).differs_from(newcomer.login)
    for agent in (newcomer, namesake):
        expect_identifies(world, f"token {agent.token}", agent.login)
    namesake.http.get(repo.path).expect(403, 404)
    newcomer.http.get(repo.path).expect_ok()


@pytest.mark.requirement("IDENTITY-005")
def test_the_login_starts_with_the_prefix(world: World) -> None:
    first, prefix = _first_registration(world), _login_prefix(world)

    expect("the status of registering", first.status).equals(201)
    expect("the start of the login", first.account.login[: len(prefix)]).equals(prefix)


@pytest.mark.requirement("IDENTITY-006")
def test_unusable_names_are_refused(world: World) -> None:
    # One check, which ends at the first name accepted, because each such name costs an account.
    world.register(f"{world.run.prefix}/x", world.name()).expect(422)
    world.register(world.run.prefix, f"{world.name()}/x").expect(422)
    world.register(world.run.prefix, " ").expect(422)
