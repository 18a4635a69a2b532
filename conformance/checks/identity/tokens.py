"""Further tokens for an account. The account's own token is never revoked."""

import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

import pytest

from conformance.checks.identity.credentials import every_form, expect_identifies, who_is
from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.observe import server_time, the_one
from conformance.client.reply import Reply
from conformance.errors import Unsupported, Violation, holding_to, setting_up
from conformance.world.world import World

_TOKENS = "/user/tokens"
_SHORT_LIFE = timedelta(seconds=3)


@dataclass(frozen=True)
class Token:
    id: int
    name: str
    value: str


def _ask_for(world: World, owner: Agent, **fields: object) -> Reply:
    reply = owner.http.extension("POST", _TOKENS, json={"name": world.name(), **fields})
    if reply.ok and not world.run.keep:
        # Whatever stays is swept, by its name, when the run ends.
        world.afterwards(lambda: _revoke(owner, id=reply.doc().number("id")))
    return reply


def _issue(world: World, owner: Agent, **fields: object) -> Token:
    """Issuing tokens is optional. A backend that does so is held to their revocation and expiry."""
    reply = _ask_for(world, owner, **fields)
    try:
        created = reply.doc()
        return Token(created.number("id"), created.text("name"), created.text("token"))
    except Violation:
        raise Unsupported("the backend does not issue tokens as IDENTITY-012 describes") from None


def _revoke(agent: Agent, **which: object) -> Reply:
    return agent.http.extension("DELETE", _TOKENS, json=which)


def _tokens_of(agent: Agent) -> list[Doc]:
    return agent.http.extension("GET", _TOKENS, params={"per_page": 100}).docs()


def _is_foreign(token: Token, *, to: Agent) -> bool:
    """Where each account has ids of its own, the same id may name one of `to`'s tokens."""
    with suppress(Violation):
        return token.id not in pluck(_tokens_of(to), "id")
    return False


def _in(agent: Agent, delay: timedelta) -> datetime:
    return server_time(agent.http.get("/user")).replace(microsecond=0) + delay


def _stamp(instant: datetime) -> str:
    return instant.strftime("%Y-%m-%dT%H:%M:%SZ")


@pytest.mark.requirement("IDENTITY-012")
def test_a_new_token_identifies_its_creator(world: World, bob: Agent) -> None:
    name = world.name()

    created = _ask_for(world, bob, name=name).expect(201).doc()

    created.number("id")
    expect("the token's name", created.text("name")).equals(name)
    expect("the token", created.text("token")).differs_from(bob.token)
    expect_identifies(world, f"token {created.text('token')}", bob.login)


@pytest.mark.requirement("IDENTITY-013")
def test_tokens_are_listed_until_revoked(world: World, bob: Agent) -> None:
    expiry = _in(bob, timedelta(hours=1))
    older, newer = _issue(world, bob, expires_at=_stamp(expiry)), _issue(world, bob)

    tokens = _tokens_of(bob)

    ours = [name for name in pluck(tokens, "name") if name in (older.name, newer.name)]
    expect("the new tokens, as listed,", ours).equals([newer.name, older.name])
    expect("the expiry", the_one(tokens, "id", older.id).time("expires_at")).equals(expiry)
    with setting_up("IDENTITY-014"):
        _revoke(bob, id=older.id).expect_ok()
    expect("the listed tokens", pluck(_tokens_of(bob), "name")).lacks(older.name)


@pytest.mark.requirement("IDENTITY-014")
def test_a_revoked_token_stops_working_at_once(world: World, bob: Agent) -> None:
    revoked, kept = _issue(world, bob), _issue(world, bob)
    with setting_up("IDENTITY-002"):
        expect_identifies(world, f"token {revoked.value}", bob.login)
    forms = every_form(bob.login, revoked.value)
    for authorization in forms:
        who_is(world, authorization)  # Lets a backend cache it, if it is going to.

    _revoke(bob, id=revoked.id).expect_ok()

    for authorization in forms:
        who_is(world, authorization).expect(401, 403)
    for value in (kept.value, bob.token):
        expect_identifies(world, f"token {value}", bob.login)


@pytest.mark.requirement("IDENTITY-015", "IDENTITY-014")
def test_a_token_is_revoked_by_id_or_value(world: World, bob: Agent) -> None:
    for key in ("id", "token_id", "token"):
        token = _issue(world, bob)

        reply = _revoke(bob, **{key: token.value if key == "token" else token.id}).expect_ok()

        with holding_to("IDENTITY-014"):
            who_is(world, f"token {token.value}").expect(401, 403)
        reply.expect(204)


@pytest.mark.requirement("IDENTITY-016")
def test_a_token_works_until_it_expires(world: World, bob: Agent) -> None:
    lasting = _issue(world, bob, expires_at=_stamp(_in(bob, timedelta(minutes=10))))
    soon = _stamp(_in(bob, _SHORT_LIFE))
    try:
        fleeting = _issue(world, bob, expires_at=soon, name=lasting.name)
    except Unsupported:  # A backend may want each name once.
        fleeting = _issue(world, bob, expires_at=_stamp(_in(bob, _SHORT_LIFE)))
    who_is(world, f"token {fleeting.value}")  # Lets a backend cache it, if it is going to.

    time.sleep(_SHORT_LIFE.total_seconds() + 1)

    who_is(world, f"token {fleeting.value}").expect(401, 403)
    expect_identifies(world, f"token {lasting.value}", bob.login)


@pytest.mark.requirement("IDENTITY-017")
def test_tokens_are_hidden_from_others(world: World, bob: Agent, stranger: Agent) -> None:
    token = _issue(world, bob)

    for ask in (
        partial(stranger.http.extension, "GET", _TOKENS, params={"per_page": 100}),
        partial(stranger.http.get, f"/users/{bob.login}"),
        partial(world.anonymous.extension, "GET", _TOKENS),
    ):
        expect("the reply", ask().text).lacks(token.name, token.value, bob.token)


@pytest.mark.requirement("IDENTITY-017")
def test_only_its_owner_revokes_a_token(world: World, bob: Agent, stranger: Agent) -> None:
    token = _issue(world, bob)

    _revoke(stranger, token=token.value)
    if _is_foreign(token, to=stranger):
        _revoke(stranger, id=token.id)
        _revoke(stranger, token_id=token.id)

    expect_identifies(world, f"token {token.value}", bob.login)
    with setting_up("IDENTITY-014"):
        _revoke(bob, id=token.id).expect_ok()


@pytest.mark.requirement("IDENTITY-018")
def test_a_senseless_token_is_refused(world: World, bob: Agent) -> None:
    _issue(world, bob)

    for fields in (
        {"name": " "},
        {"expires_at": "next week"},
        {"expires_at": "2001-01-01T00:00:00Z"},
    ):
        _ask_for(world, bob, **fields).expect(422)
