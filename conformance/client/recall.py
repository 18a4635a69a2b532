"""Stores memories in the plugins' format, and searches for them in the plugins' words."""

from hashlib import sha256
from textwrap import indent

from conformance.client.agent import Agent
from conformance.client.doc import Doc
from conformance.client.things import Memory, Repo

MEMORY = "type:memory"


def memory_hash(detail: str) -> str:
    return sha256(detail.strip().encode()).hexdigest()


def memory_body(detail: str) -> str:
    head = f"type: memory\ndate: 2026-05-14\nmemory_hash: {memory_hash(detail)}"
    return f"{head}\ndetail: |-\n{indent(detail, '  ')}"


def store(agent: Agent, repo: Repo, detail: str, label: str = MEMORY) -> Memory:
    """A set-up verb."""
    return agent.remember(repo, f"Memory: {detail}"[:120], memory_body(detail), [label])


def scoped(repo: Repo, text: str) -> str:
    """A query that any GitHub-like server understands."""
    return f"{text} repo:{repo.full_name} is:issue".lstrip()


def recall_query(repo: Repo, prompt: str) -> str:
    """As the MCP server, the Claude Code plugin and Hermes write it: nothing is escaped."""
    return f"{prompt} repo:{repo.full_name} label:{MEMORY} state:open"


def hits(agent: Agent, query: str, **params: str | int) -> list[Doc]:
    """One page, in rank order. This is no set-up verb: a fault fails the check."""
    return agent.http.get("/search/issues", params={"q": query, **params}).doc().docs("items")
