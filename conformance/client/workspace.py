"""Presence, typing, read marks and pins: the verbs that several checks share."""

from collections.abc import Iterator
from contextlib import contextmanager

from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.events import Stream, listening
from conformance.client.things import Memory
from conformance.errors import Unjudged, setting_up


@setting_up("IDENTITY-002")
def user_id(agent: Agent) -> int:
    return agent.http.get("/user").doc().number("id")


def presence_path(memory: Memory) -> str:
    return f"/issues/{memory.id}/presence"


def typing_path(memory: Memory) -> str:
    return f"/issues/{memory.id}/typing"


def is_hidden(agent: Agent) -> bool:
    reply = agent.http.get("/user/presence/privacy")
    return reply.ok and reply.doc().get("hide_presence") is True


@setting_up("WORKSPACE-001")
def arrive(agent: Agent, memory: Memory) -> None:
    agent.http.post("/presence/heartbeat", json={"issue_id": memory.id}).expect_ok()


def arrive_openly(agent: Agent, memory: Memory) -> None:
    if is_hidden(agent):
        raise Unjudged(f"{agent.login} hides its presence; turn that off, or use another account")
    arrive(agent, memory)


def present_at(memory: Memory, viewer: Agent) -> list[Doc]:
    return _listed(viewer.http.get(presence_path(memory)).doc(), "presence")


@setting_up("WORKSPACE-005")
def signal(agent: Agent, memory: Memory, *, typing: bool = True) -> None:
    agent.http.post(typing_path(memory), json={"typing": typing}).expect_ok()


@contextmanager
def watching(agent: Agent, memory: Memory) -> Iterator[Stream]:
    """A stream that has begun, so that it will miss no later signal."""
    with listening(agent.http, typing_path(memory)) as stream:
        with setting_up("WORKSPACE-006"):
            snapshot(stream)
        yield stream


def snapshot(stream: Stream) -> list[str]:
    """The logins of those who were typing when the stream began."""
    *_, event = stream.until("a typing_snapshot event", lambda it: it.name == "typing_snapshot")
    return pluck(_listed(event.doc(), "users"), "login")


def signals_until(stream: Stream, typist: Agent, *, typing: bool = True) -> list[Doc]:
    """The typing events, up to the one in which `typist` starts or stops."""
    wanted = (typist.login, typing)
    events = stream.until(
        f"an event that {typist.login} {'is' if typing else 'has stopped'} typing",
        lambda it: (
            it.name == "typing" and (it.doc().at("user.login"), it.doc()["typing"]) == wanted
        ),
    )
    return [event.doc() for event in events if event.name == "typing"]


def is_pinned(comment: Doc) -> bool:
    """In GitHub's shape or agent-git-service's."""
    return bool(comment.get("pin") or comment.get("is_pinned"))


def _listed(doc: Doc, field: str) -> list[Doc]:
    """Nobody may be an empty list, a null or no field."""
    return doc.docs(field) if doc.get(field) else []
