"""Titles and bodies come back as they were sent."""

import pytest

from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.things import Memory, Repo
from conformance.model.texts import BODIES, TITLES, long_text


@pytest.mark.requirement("ISSUES-027")
def test_a_title_is_not_trimmed(alice: Agent) -> None:
    _expect_verbatim(alice, "title", "  Memory: cut after a space \n")


@pytest.mark.requirement("ISSUES-028")
@pytest.mark.parametrize(("field", "length"), [("title", 128), ("body", 65_000)])
def test_long_text_is_stored_whole(alice: Agent, field: str, length: int) -> None:
    _expect_verbatim(alice, field, long_text(length).replace("\n", " "))


@pytest.mark.requirement("ISSUES-029")
def test_a_list_carries_whole_bodies(alice: Agent) -> None:
    repo = alice.create_repo()
    bodies = [*BODIES.values(), long_text(65_000)]
    memories = [alice.remember(repo, "A memory", body) for body in bodies]

    _expect_listed_as_stored(alice, repo, memories, "body")


@pytest.mark.requirement("ISSUES-029")
def test_a_list_carries_whole_titles(alice: Agent) -> None:
    repo = alice.create_repo()
    memories = [alice.remember(repo, title) for title in TITLES.values()]

    _expect_listed_as_stored(alice, repo, memories, "title")


def _expect_verbatim(agent: Agent, field: str, text: str) -> None:
    repo = agent.create_repo()
    plain = agent.remember(repo, "Plain", "Plain")

    created = agent.http.post(f"{repo.path}/issues", json={"title": "Plain", field: text}).doc()
    edited = agent.http.patch(plain.path, json={field: text}).doc()

    for write, issue in (("creation", created), ("an edit", edited)):
        expect(f"the {field} returned by {write}", issue.text(field)).equals(text)
        stored = agent.read(Memory.of(repo, issue))
        expect(f"the {field} stored by {write}", getattr(stored, field)).equals(text)


def _expect_listed_as_stored(agent: Agent, repo: Repo, memories: list[Memory], field: str) -> None:
    """Compared with what creation returned, so that a fault in storing is not blamed twice."""
    texts = {issue.number("number"): issue[field] for issue in agent.issues(repo)}
    for memory in memories:
        text = texts.get(memory.number)
        expect(f"the listed {field} of #{memory.number}", text).equals(getattr(memory, field))
