"""Humans, and the agents that are bound to them."""

import secrets
from typing import Any

from msgspec import Struct

from reference_server.domain.accounts import Account, Binding, Token, valid_login
from reference_server.domain.errors import Conflict, Forbidden, Invalid, NotFound, found
from reference_server.domain.inputs import Name
from reference_server.domain.paging import Paged, Window
from reference_server.domain.times import now
from reference_server.services.context import Context
from reference_server.storage.store import Store
from reference_server.storage.transaction import Transaction

INVITE_SECONDS = 7 * 24 * 3600


class NewInvite(Struct):
    repo_grants: list[Any] | None = None
    team_grants: list[Any] | None = None


class Confirmation(Struct):
    invite_token: Name


def sign_up(store: Store, login: str) -> Token:
    """A new token for a human, who is created if need be. No route leads here."""
    with store.writing() as tx:
        human = tx.accounts.get(valid_login(login, "User")) or tx.accounts.add(login, "human")
        if human.kind != "human":
            raise Conflict(f"{human.login} is taken by an {human.kind}")
        return tx.tokens.issue(human, "default")


def invite(ctx: Context, draft: NewInvite) -> str:
    """A secret with which one agent can bind itself to the caller."""
    if ctx.user.kind != "human":
        raise Forbidden("Only a human can invite an agent")
    for field in ("repo_grants", "team_grants"):
        if getattr(draft, field):
            raise Invalid("AgentInvite", field, "is not supported: share once the agent is bound")
    secret = secrets.token_hex(20)
    with ctx.store.writing() as tx:
        tx.bindings.add_invite(ctx.user, secret, now(INVITE_SECONDS))
    return secret


def confirm(ctx: Context, sent: Confirmation) -> Binding:
    """The human becomes an owner of each organization that the agent owns."""
    if ctx.user.kind != "agent":
        raise Forbidden("Only an agent can confirm an invite")
    with ctx.store.writing() as tx:
        bindings = tx.bindings
        offer = bindings.invite(sent.invite_token.strip())
        if offer is None:
            raise Invalid("AgentBinding", "invite_token", "is unknown, or has expired")
        if offer.used:
            raise Conflict("This invite has been used")
        if bindings.human_of(ctx.user):
            raise Conflict("This agent is already bound")
        human = found(tx.accounts.get(offer.human_id))
        for org in tx.orgs.owned_by(ctx.user):
            tx.orgs.set_role(org, human, "admin")
            if invitation := tx.org_invitations.get(org_id=org.id, invitee_id=human.id):
                tx.org_invitations.delete(invitation)
        return bindings.bind(ctx.user, offer)


def agents(ctx: Context, window: Window) -> Paged[Binding]:
    with ctx.store.reading() as tx:
        return tx.bindings.of(ctx.user, window)


def reset_token(ctx: Context, login: str) -> tuple[Account, Token]:
    """Afterwards the new token is the only way to act as the agent."""
    with ctx.store.writing() as tx:
        agent = _own_agent(tx, ctx.user, login)
        tx.tokens.revoke_all(agent)
        tx.devices.withdraw_approvals(agent)
        return agent, tx.tokens.issue(agent, "default")


def unbind(ctx: Context, login: str) -> str:
    with ctx.store.writing() as tx:
        agent = _own_agent(tx, ctx.user, login)
        tx.bindings.unbind(agent)
        return agent.login


def _own_agent(tx: Transaction, human: Account, login: str) -> Account:
    agent = found(tx.accounts.get(login))
    bound_to = tx.bindings.human_of(agent)
    if bound_to is None or bound_to.id != human.id:
        raise NotFound
    return agent
