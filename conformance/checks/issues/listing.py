"""Reads the list of a repository's issues as the behaviour under test."""

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.things import Memory, Repo


def listed(agent: Agent, repo: Repo, **params: str | int) -> list[int]:
    """The numbers on one page."""
    return pluck(agent.http.get(f"{repo.path}/issues", params=params).docs(), "number")


def expect_listed(agent: Agent, repo: Repo, *wanted: Memory, **params: str | int) -> None:
    """Exactly `wanted`, in any order."""
    numbers = listed(agent, repo, **params)
    expect("the numbers listed", numbers).holds_exactly(memory.number for memory in wanted)
