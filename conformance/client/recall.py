"""Stores and searches for memories as the MCP server does."""

from datetime import date

from conformance.client.agent import Agent
from conformance.client.doc import Doc
from conformance.client.things import Memory, Repo
from conformance.model.runtimes import MCP, MEMORY, Note

_DAY = date(2026, 5, 14)  # Fixed, so that a ranking is measured on the same text in every run.


def memory_body(detail: str) -> str:
    return MCP.body(Note(detail), _DAY)


def store(agent: Agent, repo: Repo, detail: str, label: str = MEMORY) -> Memory:
    """A set-up verb."""
    return agent.remember(repo, Note(detail).title, memory_body(detail), [label])


def scoped(repo: Repo, text: str) -> str:
    """A query that any GitHub-like server understands."""
    return f"{text} repo:{repo.full_name} is:issue".lstrip()


def recall_query(repo: Repo, prompt: str) -> str:
    return MCP.recall_query(prompt, repo.full_name)


def hits(agent: Agent, query: str, **params: str | int) -> list[Doc]:
    """One page, in rank order. This is no set-up verb: a fault fails the check."""
    return agent.http.get("/search/issues", params={"q": query, **params}).doc().docs("items")
