"""Binding agents to humans."""

from flask import Response

from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.render import accounts as render
from reference_server.protocols.rest.replies import created, listing, reply
from reference_server.protocols.rest.requests import body, window
from reference_server.protocols.rest.routes import ext, signed_in
from reference_server.services.accounts import humans


@ext.post("/agent-invites")
def create_agent_invite() -> Response:
    secret = humans.invite(context(), body(humans.NewInvite, "AgentInvite"))
    return created({"invite_token": secret})


@ext.post("/agent-bindings/confirm")
def confirm_binding() -> Response:
    it = humans.confirm(context(), body(humans.Confirmation, "AgentBinding"))
    return created(
        {"human_user_id": it.human_id, "agent_user_id": it.agent.id, "bound_at": it.bound_at}
    )


@ext.get("/user/agents")
@signed_in
def list_bound_agents() -> Response:
    page = humans.agents(context(), window())
    return listing(
        page, lambda it: {"agent": render.user(site(), it.agent), "bound_at": it.bound_at}
    )


@ext.post("/agent-bindings/<login>/reset-token")
def reset_agent_token(login: str) -> Response:
    agent, token = humans.reset_token(context(), login)
    return reply({"agent_login": agent.login, "token": render.token(token)})


@ext.delete("/agent-bindings/<login>")
def unbind_agent(login: str) -> Response:
    return reply({"agent_login": humans.unbind(context(), login).login})
