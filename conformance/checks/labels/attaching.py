"""The labels that an issue carries."""

from functools import partial

import pytest

from conformance.checks.labels.reading import expect_labelled, label_path, names_in
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.http import segment
from conformance.client.reply import Reply
from conformance.client.things import Memory
from conformance.errors import holding_to
from conformance.world.world import World


@pytest.mark.requirement("LABELS-005")
def test_an_issue_is_created_with_its_labels(world: World, alice: Agent) -> None:
    repo = world.commons()
    names = ["type:memory", "kind:decision", "topic:api"]
    alice.create_labels(repo, "topic:api-keys", *names, "type:conversation")

    created = alice.http.post(
        f"{repo.path}/issues", json={"title": "Use REST", "labels": names}
    ).doc()

    expect("the labels returned", pluck(created.docs("labels"), "name")).holds_exactly(names)
    expect_labelled(alice, Memory.of(repo, created), *names)


@pytest.mark.requirement("LABELS-011", "LABELS-901")
@pytest.mark.parametrize(
    "name",
    ["a: b/c", "c++ 50%25 why?#1 部署"],
    ids=["slash", "others"],
)
def test_a_name_in_a_path_is_decoded_once(world: World, alice: Agent, name: str) -> None:
    memory = alice.remember(world.commons(), "A note", labels=[name, "type:memory"])

    label = alice.http.get(label_path(memory.repo, name)).doc()
    expect("the name", label.text("name")).equals(name)

    alice.http.delete(label_path(memory, segment(name))).expect(404)
    expect_labelled(alice, memory, name, "type:memory")

    alice.http.delete(label_path(memory, name)).expect_ok()
    with holding_to("LABELS-901"):
        expect_labelled(alice, memory, "type:memory")


@pytest.mark.requirement("LABELS-018")
def test_simultaneous_additions_are_all_kept(world: World, alice: Agent) -> None:
    repo = world.commons()
    names = [f"topic:{n}" for n in range(4)]
    alice.create_labels(repo, *names)

    for _ in range(world.effort(smoke=1, standard=2, deep=20)):
        task = alice.remember(repo, "A task")
        path = f"{task.path}/labels"

        for reply in world.at_once(
            [partial(alice.http.post, path, json={"labels": [n]}) for n in names]
        ):
            reply.expect_ok()

        expect_labelled(alice, task, *names)


@pytest.mark.requirement("LABELS-019")
def test_an_unknown_label_is_created(world: World, alice: Agent) -> None:
    repo = world.unshared()
    sent = {"title": "A note", "labels": ["topic:created"]}

    memory = Memory.of(repo, alice.http.post(f"{repo.path}/issues", json=sent).doc())
    expect_labelled(alice, memory, "topic:created")

    alice.http.patch(memory.path, json={"labels": ["topic:edited"]}).expect_ok()
    alice.http.post(f"{memory.path}/labels", json={"labels": ["topic:added"]}).expect_ok()
    expect_labelled(alice, memory, "topic:edited", "topic:added")
    expect("the labels", names_in(alice, repo)).contains(
        "topic:created", *alice.read(memory).labels
    )


@pytest.mark.requirement("LABELS-021", "LABELS-904")
def test_a_change_returns_the_resulting_set(world: World, alice: Agent) -> None:
    memory = alice.remember(world.commons(), "A lesson", "", ["type:memory", "kind:lesson"])
    alice.create_labels(memory.repo, "kind:skill", "topic:api")
    path = f"{memory.path}/labels"

    def expect_returned(reply: Reply, *names: str) -> None:
        returned = pluck(reply.docs(), "name")
        with holding_to("LABELS-904"):
            expect("the labels returned", returned).holds_exactly(names)
        reply.expect(200)

    expect_returned(
        alice.http.post(path, json={"labels": ["topic:api"]}), *memory.labels, "topic:api"
    )
    expect_returned(
        alice.http.delete(label_path(memory, "kind:lesson")), "type:memory", "topic:api"
    )
    expect_returned(alice.http.put(path, json={"labels": ["kind:skill"]}), "kind:skill")
    alice.http.delete(label_path(memory, "topic:api")).expect(404)
