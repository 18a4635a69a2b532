"""Who a request is from."""

import secrets
from functools import partial

import pytest

from conformance.checks.identity.credentials import basic, expect_identifies, who_is
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.redaction import keep_secret
from conformance.errors import setting_up
from conformance.world.world import World


@pytest.mark.requirement("IDENTITY-002")
def test_each_token_identifies_its_own_user(world: World, alice: Agent, bob: Agent) -> None:
    callers = [alice, bob] * 4

    replies = world.at_once([partial(caller.http.get, "/user") for caller in callers])

    users = [reply.doc() for reply in replies]
    expect("the logins", pluck(users, "login")).equals([caller.login for caller in callers])
    expect("the number of distinct ids", len({user.number("id") for user in users})).equals(2)


@pytest.mark.requirement("IDENTITY-007")
def test_a_bearer_token_identifies_its_user(world: World, alice: Agent, bob: Agent) -> None:
    for agent in (alice, bob):
        expect_identifies(world, f"Bearer {agent.token}", agent.login)


@pytest.mark.requirement("IDENTITY-008")
def test_a_token_serves_as_a_basic_password(world: World, alice: Agent) -> None:
    for username in (alice.login, "x-access-token"):
        expect_identifies(world, f"Basic {basic(username, alice.token)}", alice.login)


@pytest.mark.requirement("IDENTITY-009")
def test_the_scheme_is_read_in_any_case(world: World, alice: Agent) -> None:
    for scheme in ("Token", "bearer", "BEARER"):
        expect_identifies(world, f"{scheme} {alice.token}", alice.login)
    expect_identifies(world, f"basic {basic(alice.login, alice.token)}", alice.login)


@pytest.mark.requirement("IDENTITY-010")
def test_nobody_is_identified_without_a_whole_token(world: World, alice: Agent) -> None:
    with setting_up("IDENTITY-002"):
        expect_identifies(world, f"token {alice.token}", alice.login)
    shortened = alice.token[:-1]
    keep_secret(shortened)

    world.anonymous.get("/user").expect(401, 403)
    for authorization in (
        "token",
        f"token {shortened}",
        f"Bearer {alice.token}0",
        f"token {alice.login}",
        f"Basic {basic(alice.login, '')}",
    ):
        who_is(world, authorization).expect_refusal()


@pytest.mark.requirement("IDENTITY-010")
def test_a_basic_username_does_not_choose_the_user(world: World, alice: Agent, bob: Agent) -> None:
    reply = who_is(world, f"Basic {basic(alice.login, bob.token)}")

    if reply.ok:
        expect("the login", reply.doc().text("login")).equals(bob.login)


@pytest.mark.requirement("IDENTITY-011")
def test_an_unknown_token_is_not_taken_for_no_token(world: World, alice: Agent) -> None:
    public = alice.create_repo(private=False)
    unknown = world.anonymous.signed("unknown", secrets.token_hex(20))

    unknown.get("/user").expect(401)
    unknown.get(public.path).expect(401)


@pytest.mark.requirement("IDENTITY-025")
@pytest.mark.parametrize("private", [True, False], ids=["private", "public"])
def test_a_write_without_a_token_asks_for_one(world: World, alice: Agent, private: bool) -> None:
    repo = alice.create_repo(private=private)

    world.anonymous.post(f"{repo.path}/issues", json={"title": "Unsigned"}).expect(401)
    world.anonymous.patch(repo.path, json={"description": "Unsigned"}).expect(401)
