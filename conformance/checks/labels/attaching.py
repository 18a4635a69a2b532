"""The labels that an issue carries."""

from functools import partial

import pytest

from conformance.checks.labels.reading import expect_labelled, label_path, names_in
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.http import segment
from conformance.client.reply import Reply
from conformance.client.things import Memory, label_names
from conformance.world.world import World


@pytest.mark.requirement("LABELS-005")
def test_an_issue_is_created_with_its_labels(alice: Agent) -> None:
    repo = alice.create_repo()
    names = ["type:memory", "kind:decision", "topic:api"]
    alice.create_labels(repo, "topic:api-keys", *names, "type:conversation")

    created = alice.http.post(
        f"{repo.path}/issues", json={"title": "Use REST", "labels": names}
    ).doc()

    expect("the labels returned", pluck(created.docs("labels"), "name")).holds_exactly(names)
    expect_labelled(alice, Memory.of(repo, created), *names)


@pytest.mark.requirement("LABELS-006")
def test_an_edit_replaces_the_labels(alice: Agent) -> None:
    memory, other = _two_lessons(alice)

    for names in (["type:memory", "kind:skill"], ["topic:api"], []):
        edited = alice.http.patch(memory.path, json={"labels": names}).doc()

        expect("the labels returned", label_names(edited)).holds_exactly(names)
        expect_labelled(alice, memory, *names)
    expect_labelled(alice, other, *other.labels)


@pytest.mark.requirement("LABELS-007")
def test_adding_keeps_what_is_there(alice: Agent) -> None:
    memory, other = _two_lessons(alice)

    for names in (["topic:api", "kind:skill"], ["type:memory", "topic:api"]):
        alice.http.post(f"{memory.path}/labels", json={"labels": names}).expect_ok()

        expect_labelled(alice, memory, *memory.labels, "topic:api", "kind:skill")
    expect_labelled(alice, other, *other.labels)


@pytest.mark.requirement("LABELS-008")
def test_labels_are_added_as_a_bare_array(alice: Agent) -> None:
    memory, _ = _two_lessons(alice)

    alice.http.post(f"{memory.path}/labels", json=["topic:api", "kind:skill"]).expect_ok()

    expect_labelled(alice, memory, *memory.labels, "topic:api", "kind:skill")


@pytest.mark.requirement("LABELS-009")
def test_setting_replaces_the_labels(alice: Agent) -> None:
    memory, other = _two_lessons(alice)
    names = ["type:memory", "kind:skill"]

    alice.http.put(f"{memory.path}/labels", json={"labels": names}).expect_ok()

    expect_labelled(alice, memory, *names)
    expect_labelled(alice, other, *other.labels)


@pytest.mark.requirement("LABELS-010")
def test_removing_detaches_one_label_from_one_issue(alice: Agent) -> None:
    memory, other = _two_lessons(alice)

    alice.http.delete(label_path(memory, "kind:lesson")).expect_ok()

    expect_labelled(alice, memory, "type:memory")
    expect_labelled(alice, other, *other.labels)
    expect("the repository's labels", names_in(alice, memory.repo)).contains("kind:lesson")


@pytest.mark.requirement("LABELS-011")
@pytest.mark.parametrize(
    "name",
    ["a: b/c", "topic:c++", "50%25 off", "why?#1", "topic:部署"],
    ids=["slash", "plus", "percent", "query", "chinese"],
)
def test_a_name_in_a_path_is_decoded_once(alice: Agent, name: str) -> None:
    memory = alice.remember(alice.create_repo(), "A note", labels=[name, "type:memory"])

    label = alice.http.get(label_path(memory.repo, name)).doc()
    expect("the name", label.text("name")).equals(name)

    alice.http.delete(label_path(memory, segment(name))).expect(404)
    expect_labelled(alice, memory, name, "type:memory")

    alice.http.delete(label_path(memory, name)).expect_ok()
    expect_labelled(alice, memory, "type:memory")


@pytest.mark.requirement("LABELS-018")
def test_simultaneous_additions_are_all_kept(world: World, alice: Agent) -> None:
    repo = alice.create_repo()
    names = [f"topic:{n}" for n in range(6)]
    alice.create_labels(repo, *names)

    for _ in range(world.effort(smoke=1, standard=4, deep=20)):
        task = alice.remember(repo, "A task")
        path = f"{task.path}/labels"

        for reply in world.at_once(
            [partial(alice.http.post, path, json={"labels": [n]}) for n in names]
        ):
            reply.expect_ok()

        expect_labelled(alice, task, *names)


@pytest.mark.requirement("LABELS-019")
def test_an_unknown_label_is_created(alice: Agent) -> None:
    repo = alice.create_repo()
    sent = {"title": "A note", "labels": ["topic:created"]}

    memory = Memory.of(repo, alice.http.post(f"{repo.path}/issues", json=sent).doc())
    expect_labelled(alice, memory, "topic:created")

    alice.http.patch(memory.path, json={"labels": ["topic:edited"]}).expect_ok()
    alice.http.post(f"{memory.path}/labels", json={"labels": ["topic:added"]}).expect_ok()
    expect_labelled(alice, memory, "topic:edited", "topic:added")
    expect("the labels", names_in(alice, repo)).contains(
        "topic:created", *alice.read(memory).labels
    )


@pytest.mark.requirement("LABELS-020")
def test_an_issues_labels_are_listed_and_cleared(alice: Agent) -> None:
    memory, other = _two_lessons(alice)
    path = f"{memory.path}/labels"
    expect("the labels", pluck(alice.http.get(path).docs(), "name")).holds_exactly(memory.labels)

    alice.http.delete(path).expect_ok()

    expect("the labels", alice.http.get(path).docs()).equals([])
    expect_labelled(alice, other, *other.labels)


@pytest.mark.requirement("LABELS-024")
def test_an_acknowledged_clearing_leaves_no_label(alice: Agent) -> None:
    memory, other = _two_lessons(alice)

    alice.http.delete(f"{memory.path}/labels").if_offered("removing all of an issue's labels")

    expect_labelled(alice, memory)
    expect_labelled(alice, other, *other.labels)


@pytest.mark.requirement("LABELS-021")
def test_a_change_returns_the_resulting_set(alice: Agent) -> None:
    memory, _ = _two_lessons(alice)
    path = f"{memory.path}/labels"

    def expect_returned(reply: Reply, *names: str) -> None:
        expect("the labels returned", pluck(reply.expect(200).docs(), "name")).holds_exactly(names)

    expect_returned(
        alice.http.post(path, json={"labels": ["topic:api"]}), *memory.labels, "topic:api"
    )
    expect_returned(
        alice.http.delete(label_path(memory, "kind:lesson")), "type:memory", "topic:api"
    )
    expect_returned(alice.http.put(path, json={"labels": ["kind:skill"]}), "kind:skill")
    alice.http.delete(label_path(memory, "topic:api")).expect(404)


def _two_lessons(agent: Agent) -> tuple[Memory, Memory]:
    """In a repository that also defines `kind:skill` and `topic:api`."""
    repo = agent.create_repo()
    agent.create_labels(repo, "kind:skill", "topic:api")
    labels = ["type:memory", "kind:lesson"]
    return agent.remember(repo, "One", "", labels), agent.remember(repo, "Another", "", labels)
