"""Registration, users, tokens and the plugins' diagnostic events."""

from flask import Response
from msgspec import Struct

from reference_server.domain.errors import Invalid
from reference_server.domain.inputs import Name
from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.render import accounts as render
from reference_server.protocols.rest.replies import created, listing, no_content, reply
from reference_server.protocols.rest.requests import body, window
from reference_server.protocols.rest.routes import anonymous, api, ext
from reference_server.services.accounts import identity


class _TokenKey(Struct):
    id: int | None = None
    token_id: int | None = None
    token: Name | None = None


class _PluginEvent(Struct):
    """Any object: plugins add fields as they please."""


@ext.post("/agents")
@anonymous
def register_agent() -> Response:
    new = identity.register(context(), body(identity.NewAgent, "Agent"))
    return created(
        {"login": new.agent.login, "token": new.token.secret, "repo_full_name": new.repo.full_name}
    )


@api.get("/user")
def get_own_profile() -> Response:
    ctx = context()
    return reply(render.own_profile(site(), identity.profile(ctx, ctx.user.id)))


@api.patch("/user")
def edit_own_profile() -> Response:
    profile = identity.edit_profile(context(), body(identity.ProfileChanges, "User"))
    return reply(render.own_profile(site(), profile))


@api.get("/users/<key>")
@api.get("/user/<int:key>")
def get_profile(key: str | int) -> Response:
    return reply(render.public_profile(site(), identity.profile(context(), key)))


@ext.post("/user/tokens")
def create_token() -> Response:
    return created(render.token(identity.create_token(context(), body(identity.NewToken, "Token"))))


@ext.get("/user/tokens")
def list_tokens() -> Response:
    return listing(identity.list_tokens(context(), window()), render.token)


@ext.delete("/user/tokens")
def revoke_token() -> Response:
    sent = body(_TokenKey, "Token")
    key = sent.id or sent.token_id or sent.token
    if not key:
        raise Invalid("Token", "id", "or token is needed", "missing_field")
    identity.revoke_token(context(), key)
    return no_content()


@ext.post("/clawmem/events")
def accept_plugin_event() -> Response:
    """The Claude Code plugin gives up on a turn unless this succeeds. Only the journal keeps it."""
    body(_PluginEvent, "Event")
    return reply({"accepted": True}, 202)
