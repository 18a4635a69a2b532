"""Binding an agent to a human.

A binding may be permanent and a reset ends every token, so the run registers one agent for these
checks, which take turns with it. No account of the cast is ever bound or reset.
"""

import secrets
from dataclasses import dataclass

import msgspec
import pytest

from conformance.checks.identity.registration import newcomer_of
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.errors import Unsupported, holding_to, setting_up
from conformance.world.cleanup import ADOPTED
from conformance.world.provisioning import account_in
from conformance.world.run import Account
from conformance.world.world import World

_UNBOUND = "ward-unbound"


class Adoption(msgspec.Struct, frozen=True):
    repo_path: str
    early_reset_status: int  # The answer to the human's reset of the agent while it was unbound.


@dataclass(frozen=True)
class Ward:
    """The run's one agent for binding. The ledger holds its latest token."""

    world: World
    human: Agent

    @property
    def agent(self) -> Agent:
        return self.world.acting("ward", self.world.ledger.entries(ADOPTED, Account)[-1])

    def reset(self, by: Agent) -> Reply:
        login = self.agent.login
        reply = by.http.extension("POST", f"/agent-bindings/{login}/reset-token", json={})
        if reply.ok:
            self.world.ledger.add(ADOPTED, Account(login, reply.doc().text("token.token")))
        return reply

    def register(self) -> Adoption:
        with setting_up("IDENTITY-001"):
            reply = self.world.register(f"{self.world.run.prefix}-ward", self.world.name())
            self.world.ledger.add(ADOPTED, account_in(reply))
            path = f"/repos/{reply.doc().text('repo_full_name')}"
        with setting_up("IDENTITY-104"):
            return Adoption(path, self.reset(self.human).status)

    @property
    def adoption(self) -> Adoption:
        return self.world.ledger.once("ward-registration", self.register, Adoption)

    @property
    def spent_invite(self) -> str:
        @setting_up("IDENTITY-101")
        def bind() -> str:
            invite = _invite(self.human).doc().text("invite_token")
            _confirm(self.agent, invite).expect_ok()
            return invite

        unbindings = len(self.world.ledger.entries(_UNBOUND, bool))
        return self.world.ledger.once(f"ward-invite-{unbindings}", bind, str)


def _invite(by: Agent) -> Reply:
    return by.http.extension("POST", "/agent-invites", json={})


def _confirm(agent: Agent, invite: str) -> Reply:
    return agent.http.extension("POST", "/agent-bindings/confirm", json={"invite_token": invite})


def _agents_of(human: Agent) -> list[str]:
    # The list may be paged, and the human may have many agents from elsewhere.
    first = human.http.extension("GET", "/user/agents")
    url = first.links.get("next", "").partition("?")[0]
    return pluck(human.http.get_all(url) if url else first.docs(), "agent.login")


def _bound(world: World) -> tuple[Ward, Adoption, str]:
    """The ward, lent to this check, with how it was registered and the invite that bound it."""
    ward = Ward(world, world.human())
    if not world.has("self-registration"):
        raise Unsupported("binding is tried only on an agent that the run has registered")
    world.at_exit.enter_context(world.ledger.lock("ward"))
    return ward, ward.adoption, ward.spent_invite


@pytest.mark.requirement("IDENTITY-101")
def test_a_confirmed_invite_binds_the_agent(world: World, stranger: Agent) -> None:
    ward, _, _ = _bound(world)

    expect("the human's agents", _agents_of(ward.human)).contains(ward.agent.login)
    if stranger.http.extension("GET", "/user/agents").ok:
        expect("a stranger's agents", _agents_of(stranger)).lacks(ward.agent.login)


@pytest.mark.requirement("IDENTITY-102")
def test_a_used_or_unknown_invite_binds_nobody(world: World) -> None:
    ward, _, used = _bound(world)
    newcomer, _ = newcomer_of(world)

    for invite in (used, secrets.token_hex(20)):
        _confirm(newcomer, invite).expect_refusal()

    expect("the human's agents", _agents_of(ward.human)).lacks(newcomer.login)


@pytest.mark.requirement("IDENTITY-105")
def test_an_agent_neither_invites_nor_binds_twice(world: World) -> None:
    ward, _, _ = _bound(world)
    with setting_up("IDENTITY-101"):
        another = _invite(ward.human).doc().text("invite_token")

    _invite(ward.agent).expect(403)
    _confirm(ward.agent, another).expect(409, 422)


@pytest.mark.requirement("IDENTITY-106")
def test_binding_opens_no_personal_repository(world: World) -> None:
    ward, adoption, _ = _bound(world)
    if ward.human.http.get("/user").doc().get("site_admin"):
        raise Unsupported("the human is a site admin, who may read everything")
    with setting_up("IDENTITY-003"):
        ward.agent.http.get(adoption.repo_path).expect_ok()

    ward.human.http.get(adoption.repo_path).expect(403, 404)


@pytest.mark.requirement("IDENTITY-104")
def test_only_the_bound_human_resets_a_token(world: World, stranger: Agent) -> None:
    ward, adoption, _ = _bound(world)

    expect("the answer to a reset before binding", adoption.early_reset_status).is_one_of(403, 404)
    for outsider in (stranger, Agent("", world.anonymous, world.name)):
        with world.quota_permitting():
            ward.reset(by=outsider).expect_refusal()

    ward.agent.http.get("/user").expect_ok()
    with setting_up("IDENTITY-103"):
        ward.reset(by=ward.human).expect_ok()


@pytest.mark.requirement("IDENTITY-103")
def test_a_reset_replaces_every_token(world: World) -> None:
    ward, adoption, _ = _bound(world)
    earlier = [ward.agent.http]
    extra = ward.agent.http.extension("POST", "/user/tokens", json={"name": world.name()})
    with setting_up("IDENTITY-002"):
        if extra.ok:
            earlier.append(world.anonymous.signed("second-token", extra.doc().text("token")))
        for http in earlier:  # So that any cache of the backend holds them.
            http.get("/user").expect_ok()

    ward.reset(by=ward.human).expect_ok()

    for http in earlier:
        http.get("/user").expect(401)
    login = ward.agent.http.get("/user").doc().text("login")
    expect("the new token's account", login).equals(ward.agent.login)
    ward.agent.http.get(adoption.repo_path).expect_ok()


@pytest.mark.requirement("IDENTITY-107", "IDENTITY-104")
def test_the_human_can_end_a_binding(world: World, stranger: Agent) -> None:
    ward, _, _ = _bound(world)
    binding = f"/agent-bindings/{ward.agent.login}"

    by_stranger, by_human = (it.http.extension("DELETE", binding) for it in (stranger, ward.human))

    if by_stranger.ok or by_human.ok:
        world.ledger.add(_UNBOUND, True)  # The next check binds the ward again.
    by_stranger.expect_refusal()
    if by_human.status in (404, 405):
        raise Unsupported("a binding cannot be ended")
    by_human.expect_ok()
    expect("the human's agents", _agents_of(ward.human)).lacks(ward.agent.login)
    with holding_to("IDENTITY-104"):
        ward.reset(by=ward.human).expect_refusal()
    ward.agent.http.get("/user").expect_ok()
