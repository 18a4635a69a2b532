"""Sends the model's requests through REST, GraphQL and Git."""

import json
from collections.abc import Callable
from typing import Any

from conformance.client.agent import Agent
from conformance.client.graphql import Graph
from conformance.client.http import Options
from conformance.client.reply import Reply
from conformance.client.things import Repo
from conformance.errors import Dropped
from conformance.laws.answers import Answer, NoReply
from conformance.laws.remotes import Remotes
from conformance.model.requests import Call, Document, Fetch, Push, Request
from conformance.model.state import OWNER, Key
from conformance.spec.operations import operations
from conformance.world.world import World


class Doors:
    def __init__(self, world: World, repo: Callable[[], Repo], id_of: Callable[[Key], str]) -> None:
        self._world, self._id_of = world, id_of
        self._prefixes: dict[str, str] = {}  # Under which each extension has answered.
        self.agents: dict[str, Agent] = {}  # By part.
        self.remotes = Remotes(world, repo, lambda: self.agents[OWNER])
        self.on_answer: Callable[[Call, Agent, Answer], None] = lambda *_: None

    def send(self, request: Request, agent: Agent) -> Answer:
        try:
            return self._send(request, agent)
        except Dropped as dropped:
            return Answer(False, False, None, NoReply(dropped.got, dropped.exchange))

    def _send(self, request: Request, agent: Agent) -> Answer:
        match request:
            case Call():
                reply = self._call(request, agent)
                answer = Answer(
                    reply.ok, not (reply.ok or reply.crashed), data_of(reply), reply, request
                )
                if answer.accepted and answer.data:
                    self.on_answer(request, agent, answer)
                return answer
            case Document():
                return self._ask_graphql(request, agent)
            case Push():
                return self.remotes.push(request, agent)
            case Fetch():
                return self.remotes.fetch(request, agent)

    def _call(self, call: Call, agent: Agent) -> Reply:
        operation = operations()[call.operation]
        path = operation.path.format_map(call.path)
        options: Options = {
            "params": call.params,
            "headers": {"Accept": call.accept} if call.accept else {},
        }
        if call.body is not None:
            options["json"] = call.body
        prefixes = ["", self._world.target.ext_url] if operation.is_extension else [""]
        if call.operation in self._prefixes:
            prefixes = [self._prefixes[call.operation]]
        replies = []
        for prefix in prefixes:
            replies.append(reply := agent.http.request(operation.method, prefix + path, **options))
            if reply.ok:
                self._prefixes[call.operation] = prefix
            if not reply.unrouted:
                return reply
        return replies[0]

    def _ask_graphql(self, document: Document, agent: Agent) -> Answer:
        result = Graph(agent.http).attempt(document.text, **self._with_ids(document.variables))
        reply, body = result.reply, data_of(result.reply)
        data = body.get("data") if reply.ok and isinstance(body, dict) else None
        accepted = isinstance(data, dict) and any(data.values()) and not body.get("errors")
        return Answer(accepted, not (accepted or reply.crashed), data, reply)

    def _with_ids(self, value: Any) -> Any:
        match value:
            case Key():
                return self._id_of(value)
            case dict():
                return {name: self._with_ids(it) for name, it in value.items()}
            case list():
                return list(map(self._with_ids, value))
        return value


def data_of(reply: Reply) -> Any:
    if not reply.content.strip():
        return {}
    try:
        return json.loads(reply.content)
    except (ValueError, RecursionError):
        return reply.text
