"""The labels that a repository defines."""

from functools import partial

import pytest

from conformance.checks.depth import deep
from conformance.checks.labels.reading import (
    TOPICS,
    expect_labelled,
    label_path,
    names_in,
    with_many_labels,
)
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.client.things import Repo
from conformance.world.world import World

_LESSON = {"name": "kind:lesson", "color": "1d76db", "description": "Learnt the hard way"}


@pytest.fixture
def repo(world: World, alice: Agent) -> Repo:
    """Each check gives its labels names of its own."""
    return world.borrowed("labels", alice.create_repo)


@pytest.mark.requirement("LABELS-001")
def test_a_new_label_is_returned_and_listed(alice: Agent, repo: Repo) -> None:
    created = alice.http.post(f"{repo.path}/labels", json=_LESSON).doc()

    expect("the name", created.text("name")).equals("kind:lesson")
    expect("the labels", names_in(alice, repo)).contains("kind:lesson")


@pytest.mark.requirement("LABELS-002")
def test_a_label_can_be_created_again(alice: Agent, repo: Repo) -> None:
    memory = alice.remember(repo, "Warm the cache", labels=["kind:skill"])

    _expect_created_or_present(
        alice.http.post(f"{repo.path}/labels", json=_LESSON | {"name": "kind:skill"})
    )

    expect("the labels of that name", names_in(alice, repo).count("kind:skill")).equals(1)
    expect_labelled(alice, memory, "kind:skill")


@pytest.mark.requirement("LABELS-003")
@pytest.mark.parametrize("size", [deep(5), 40, 100])
def test_pages_yield_every_label(world: World, alice: Agent, size: int) -> None:
    repo = with_many_labels(world)

    names: list[str] = []
    for number in range(1, 31):
        params = {"per_page": size, "page": number}
        page = alice.http.get(f"{repo.path}/labels", params=params).docs()
        names += [label.text("name") for label in page]
        if len(page) < size:
            break

    expect("the topics", [name for name in names if name.startswith("topic:")]).holds_exactly(
        TOPICS
    )


@pytest.mark.requirement("LABELS-017")
def test_simultaneous_creations_make_one_label(world: World, alice: Agent, repo: Repo) -> None:
    topics = [f"topic:{n}" for n in range(world.effort(smoke=2, standard=2, deep=20))]

    for name in topics:
        create = partial(alice.http.post, f"{repo.path}/labels", json=_LESSON | {"name": name})
        for reply in world.at_once([create] * 4):
            _expect_created_or_present(reply)

    stored = [name for name in names_in(alice, repo) if name.startswith("topic:")]
    expect("the topics", stored).holds_exactly(topics)


@pytest.mark.requirement("LABELS-021")
def test_statuses_are_githubs(alice: Agent, repo: Repo) -> None:
    path = label_path(repo, "kind:task")
    alice.http.get(path).expect(404)

    alice.http.post(f"{repo.path}/labels", json=_LESSON | {"name": "kind:task"}).expect(201)
    alice.http.get(path).expect(200)
    alice.http.delete(path).expect(204)

    alice.http.get(path).expect(404)
    alice.http.delete(path).expect(404)


@pytest.mark.requirement("LABELS-022")
def test_an_invalid_label_is_refused(alice: Agent, repo: Repo) -> None:
    before = names_in(alice, repo)

    for fault in ({"name": ""}, {"name": "kind:decision", "color": "bluish"}):
        alice.http.post(f"{repo.path}/labels", json=_LESSON | fault).expect(422)

        expect("the labels", names_in(alice, repo)).holds_exactly(before)


def _expect_created_or_present(reply: Reply) -> None:
    if not (reply.ok or reply.status == 422):
        raise reply.violation("422 or a 2xx status")
