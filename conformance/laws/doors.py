"""Sends the model's requests through REST, GraphQL and Git."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from conformance.client.agent import Agent
from conformance.client.git import Clone, Git, Store
from conformance.client.git_program import Outcome
from conformance.client.graphql import Graph
from conformance.client.http import Options
from conformance.client.reply import Reply
from conformance.client.things import Repo
from conformance.errors import Dropped, Violation
from conformance.model.requests import Call, Document, Push, Request
from conformance.model.state import OWNER, Key
from conformance.spec.operations import operations
from conformance.world.world import World


@dataclass(frozen=True)
class _NoReply:
    how: str
    exchange: int | None

    def violation(self, expected: str) -> Violation:
        return Violation(expected, f"no reply: {self.how}", exchange=self.exchange)


@dataclass(frozen=True)
class Answer:
    """What came back, through any door. A crash is neither accepted nor refused."""

    accepted: bool
    refused: bool
    data: Any  # The reply's JSON or, if it is none, its text.
    reply: Reply | Outcome | _NoReply

    @property
    def exchange(self) -> int | None:
        return self.reply.exchange

    @property
    def status(self) -> int | None:
        return self.reply.status if isinstance(self.reply, Reply) else None

    def violation(self, expected: str) -> Violation:
        return self.reply.violation(expected)


class Doors:
    def __init__(self, world: World, repo: Callable[[], Repo], id_of: Callable[[Key], str]) -> None:
        self._world, self._repo, self._id_of = world, repo, id_of
        self._prefixes: dict[str, str] = {}  # Under which each extension has answered.
        self.agents: dict[str, Agent] = {}  # By part.
        self.on_answer: Callable[[Call, Agent, Answer], None] = lambda *_: None

    @cached_property
    def work_tree(self) -> Clone:
        """The owner's, which every look at the refs keeps supplied with their commits."""
        return Git(self._world, self.agents[OWNER]).start(self._repo())

    def send(self, request: Request, agent: Agent) -> Answer:
        try:
            return self._send(request, agent)
        except Dropped as dropped:
            return Answer(False, False, None, _NoReply(dropped.got, dropped.exchange))

    def _send(self, request: Request, agent: Agent) -> Answer:
        match request:
            case Call():
                reply = self._call(request, agent)
                answer = Answer(reply.ok, not (reply.ok or reply.crashed), data_of(reply), reply)
                if answer.accepted and answer.data:
                    self.on_answer(request, agent, answer)
                return answer
            case Document():
                return self._ask_graphql(request, agent)
            case Push():
                outcome = self._push(request, agent)
                return Answer(outcome.ok, outcome.refused, None, outcome)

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

    def _push(self, push: Push, agent: Agent) -> Outcome:
        git, repo = Git(self._world, agent), self._repo()
        if push.store == "wiki":
            clone = Git(self._world, self.agents[OWNER]).clone(repo, Store.WIKI)
            clone.commit(push.changes or {}, push.message)
            return git.borrow(clone).try_push()
        work, source = self.work_tree, "HEAD"
        if push.changes is None:
            source = ""
        elif not push.changes:
            source = push.ref.partition("/")[2]
            work.run(
                "tag", "--force", "--annotate", "--message", push.message, source, str(push.start)
            )
        else:
            if push.start:
                work.run("switch", "--quiet", "--detach", push.start)
            work.commit(push.changes, push.message)
        return git.borrow(work).try_remote("push", git.url(repo), f"{source}:refs/{push.ref}")


def data_of(reply: Reply) -> Any:
    if not reply.content.strip():
        return {}
    try:
        return json.loads(reply.content)
    except (ValueError, RecursionError):
        return reply.text
