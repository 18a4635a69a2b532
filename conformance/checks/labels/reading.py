"""Reads labels back, from a repository or from an issue."""

from contextlib import suppress

from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.http import segment
from conformance.client.things import Memory, Repo
from conformance.errors import SetupFailed, setting_up
from conformance.world.world import World

TOPICS = [f"topic:{number:03}" for number in range(101)]  # One more than the largest page.


def with_many_labels(world: World) -> Repo:
    def make() -> Repo:
        alice = world.agent("alice")
        repo = alice.create_repo()
        for some in (TOPICS[:50], TOPICS[50:]):  # Most backends create them, which saves requests.
            alice.http.post(f"{repo.path}/issues", json={"title": "Labelled", "labels": some})
        with suppress(SetupFailed):
            repo.labels.update(names_in(alice, repo))
        alice.create_labels(repo, *TOPICS)
        return repo

    return world.shared("many labels", make)


def label_path(holder: Repo | Memory, name: str) -> str:
    return f"{holder.path}/labels/{segment(name)}"


@setting_up("LABELS-003")
def labels_of(agent: Agent, repo: Repo) -> list[Doc]:
    """A new repository may have default labels, so these are not only the check's own."""
    return agent.http.get_all(f"{repo.path}/labels")


def names_in(agent: Agent, repo: Repo) -> list[str]:
    return pluck(labels_of(agent, repo), "name")


def expect_labelled(agent: Agent, memory: Memory, *names: str) -> None:
    """Reads the array itself, since a set would hide a label that is attached twice."""
    with setting_up("ISSUES-002"):
        issue = agent.http.get(memory.path).doc()
    attached = pluck(issue.docs("labels"), "name") if issue.get("labels") else []
    expect(f"the labels of #{memory.number}", attached).holds_exactly(names)
