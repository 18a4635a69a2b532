"""Registration, users, tokens, devices, binding agents to humans, and the plugins' events."""

from flask import request
from msgspec import Struct

from reference_server.domain.accounts import Decision
from reference_server.domain.errors import Invalid
from reference_server.domain.inputs import Name
from reference_server.protocols.caller import context
from reference_server.protocols.rest.render import accounts as render
from reference_server.protocols.rest.replies import Json
from reference_server.protocols.rest.routes import Routes, api, ext
from reference_server.services.accounts import devices, humans, identity
from reference_server.services.context import Context


class _TokenKey(Struct):
    id: int | None = None
    token_id: int | None = None
    token: Name | None = None


class _PluginEvent(Struct):
    """Any object: plugins add fields as they please."""


class _Code(Struct):
    user_code: Name = ""


def _revoke_token(ctx: Context, sent: _TokenKey) -> None:
    key = sent.id or sent.token_id or sent.token
    if not key:
        raise Invalid("Token", "id", "or token is needed", "missing_field")
    identity.revoke_token(ctx, key)


_agents = Routes(ext, "/agents", "Agent", admit=context)  # It takes no token.
_agents.add("POST", identity.register, render.registration, 201)

_users = Routes(api, "", "User")
_users.add("GET /user", identity.profile, render.own_profile, key=lambda: context().user.id)
_users.add("PATCH /user", identity.edit_profile, render.own_profile)
_users.add("GET /users/<key>", identity.profile, render.public_profile)
_users.add("GET /user/<int:key>", identity.profile, render.public_profile)

_tokens = Routes(ext, "/user/tokens", "Token")
_tokens.add("POST", identity.create_token, render.token, 201)
_tokens.add("GET", identity.list_tokens, render.token)
_tokens.add("DELETE", _revoke_token)

_invites = Routes(ext, "/agent-invites", "AgentInvite")
_invites.add("POST", humans.invite, lambda _, secret: {"invite_token": secret}, 201)

_bindings = Routes(ext, "/agent-bindings", "AgentBinding")
_bindings.add("POST /confirm", humans.confirm, render.binding, 201)
Routes(ext).add("GET /user/agents", humans.agents, render.bound_agent)
_bindings.add("POST /<login>/reset-token", humans.reset_token, render.agent_token)
_bindings.add("DELETE /<login>", humans.unbind, lambda _, it: {"agent_login": it})


@Routes(ext, "/oauth/device", "Device").view("POST /approve", "POST /reject")
def decide_on_device(ctx: Context, sent: _Code) -> Json:
    decision: Decision = "approved" if "/approve" in request.path else "rejected"
    devices.decide(ctx, sent.user_code, decision)
    return {"status": decision}


@Routes(ext, "/clawmem/events", "Event").view("POST", status=202)
def accept_plugin_event(_: _PluginEvent) -> Json:
    """The Claude Code plugin gives up on a turn unless this succeeds. Only the journal keeps it."""
    return {"accepted": True}
