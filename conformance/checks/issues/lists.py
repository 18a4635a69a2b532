"""The list of a repository's issues: its filters and its orders."""

import pytest

from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.things import Memory, Repo, label_names
from conformance.world.world import World


@pytest.mark.requirement("ISSUES-005")
def test_a_list_holds_the_repositorys_own_issues(world: World, alice: Agent) -> None:
    repo = alice.create_repo()
    alice.remember(world.commons(), "Kept elsewhere")
    _expect_listed(alice, repo)
    memories = [
        alice.remember(repo, "Use tabs", labels=["type:memory", "kind:convention"]),
        alice.remember(repo, "Likes tea", labels=["type:memory"]),
        alice.remember(repo, "Unsorted"),
    ]

    issues = alice.http.get(f"{repo.path}/issues").docs()

    seen = [(i["number"], i["title"], i["state"], sorted(label_names(i))) for i in issues]
    expect("the issues", seen).holds_exactly(
        (memory.number, memory.title, "open", sorted(memory.labels)) for memory in memories
    )


@pytest.mark.requirement("ISSUES-031")
def test_labels_select_issues_that_have_them_all(alice: Agent) -> None:
    repo = alice.create_repo()
    both = alice.remember(repo, "Both", labels=["type:memory", "topic:api"])
    more = alice.remember(repo, "More", labels=["type:memory", "topic:api", "kind:lesson"])
    longer = alice.remember(repo, "Longer name", labels=["type:memory", "topic:api-keys"])
    topic = alice.remember(repo, "Topic alone", labels=["topic:api"])
    alice.remember(repo, "type:memory topic:api", "Named in its text, and not labelled")
    alice.create_labels(repo, "topic:unused")

    _expect_listed(alice, repo, both, more, longer, labels="type:memory")
    _expect_listed(alice, repo, both, more, topic, labels="topic:api")
    _expect_listed(alice, repo, both, more, labels="type:memory,topic:api")
    _expect_listed(alice, repo, more, labels="topic:api,kind:lesson,type:memory")
    for labels in ("type:memory,topic:unused", "topic:absent", "type:memory,topic:absent"):
        _expect_listed(alice, repo, labels=labels)


@pytest.mark.requirement("ISSUES-057")
def test_a_users_issues_span_repositories(world: World, alice: Agent) -> None:
    label = world.name()
    repos = world.unshared(), world.commons()
    mine = [alice.remember(repo, "Mine", "", [label], assignees=[alice.login]) for repo in repos]
    unassigned = alice.remember(repos[0], "Unassigned", labels=[label])

    for path in ("/issues", "/user/issues"):
        for chosen, wanted in (("assigned", mine), ("created", [*mine, unassigned])):
            issues = alice.http.get(path, params={"filter": chosen, "labels": label}).docs()

            expect(f"the ids of the issues {chosen}", pluck(issues, "id")).holds_exactly(
                memory.id for memory in wanted
            )


def _expect_listed(agent: Agent, repo: Repo, *wanted: Memory, **params: str) -> None:
    numbers = pluck(agent.http.get(f"{repo.path}/issues", params=params).docs(), "number")
    expect("the numbers listed", numbers).holds_exactly(memory.number for memory in wanted)
