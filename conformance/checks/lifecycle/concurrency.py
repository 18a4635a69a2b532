"""Agents act at the same time; the history is recorded, and then judged by a pure function."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from threading import Event

import pytest

from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.client.sharing import share
from conformance.client.things import Memory
from conformance.errors import SetupFailed, Violation, at_route, setting_up
from conformance.model.histories import (
    Ending,
    Invocation,
    lost_or_invented,
    out_of_order,
    served_after,
)
from conformance.model.levels import Level
from conformance.spec.operations import operations
from conformance.world.world import World

WRITERS = 6
_READS_AFTER_THE_REVOKE = 2
_MOST_READS = 200


def perform(actor: str, value: str, send: Callable[[], Reply]) -> Invocation:
    began = time.perf_counter()
    ending: Ending = "unknown"
    try:
        if (status := send().status) < 500:
            ending = "acknowledged" if status < 300 else "refused"
    except Violation:  # The connection was dropped.
        pass
    return Invocation(actor, value, began, time.perf_counter(), ending)


def write_at_once(
    world: World, agents: Sequence[Agent], send: Callable[[Agent, str], Reply], needs: str
) -> list[Invocation]:
    """Each writer sends its values one after another. `needs` covers a single such write."""

    def write(writer: int) -> list[Invocation]:
        agent = agents[writer % len(agents)]
        return [perform(str(writer), v, partial(send, agent, v)) for v in values(world, writer)]

    history = [
        op for ops in world.at_once([partial(write, n) for n in range(WRITERS)]) for op in ops
    ]
    if not any(operation.ending == "acknowledged" for operation in history):
        raise SetupFailed(needs, Violation("a write to be acknowledged", "that none was"))
    return history


def values(world: World, writer: int) -> list[str]:
    return [f"w{writer}-{turn}" for turn in range(world.effort(smoke=2, standard=2, deep=15))]


@pytest.fixture
def shared(world: World, alice: Agent, bob: Agent) -> Memory:
    return alice.remember(world.commons(bob), "The conversation")


@pytest.mark.requirement("LIFECYCLE-008")
def test_no_memory_is_lost(world: World, alice: Agent, bob: Agent, shared: Memory) -> None:
    path = f"{shared.repo.path}/issues"
    history = write_at_once(
        world,
        [alice, bob],
        lambda by, title: by.http.post(path, json={"title": title}),
        "ISSUES-001",
    )
    titles = [it["title"] for it in alice.issues(shared.repo) if it["number"] > shared.number]
    expect("the anomalies", lost_or_invented(history, titles)).equals([])


@pytest.mark.requirement("LIFECYCLE-008")
def test_no_label_is_lost(world: World, alice: Agent, bob: Agent, shared: Memory) -> None:
    alice.create_labels(shared.repo, *(v for n in range(WRITERS) for v in values(world, n)))
    path = f"{shared.path}/labels"
    history = write_at_once(
        world,
        [alice, bob],
        lambda by, name: by.http.post(path, json={"labels": [name]}),
        "LABELS-001",
    )
    anomalies = lost_or_invented(history, list(alice.read(shared).labels))
    with at_route(str(operations()["issues/add-labels"])):
        expect("the anomalies", anomalies).equals([])


@pytest.mark.requirement("LIFECYCLE-009")
def test_a_conversation_keeps_every_writers_order(
    world: World, alice: Agent, bob: Agent, shared: Memory
) -> None:
    path = f"{shared.path}/comments"
    history = write_at_once(
        world,
        [alice, bob],
        lambda by, body: by.http.post(path, json={"body": body}),
        "COMMENTS-001",
    )
    said = [comment.body for comment in alice.comments(shared)]
    expect("the anomalies", lost_or_invented(history, said) + out_of_order(history, said)).equals(
        []
    )


@pytest.mark.requirement("LIFECYCLE-010")
def test_nothing_is_read_after_a_revoke_has_returned(
    world: World, alice: Agent, bob: Agent
) -> None:
    repo = world.unshared()
    share(repo, by=alice, to=bob, level=Level.WRITE)
    shared = alice.remember(repo, "The conversation")
    paths = [shared.path, f"{shared.path}/comments", f"{repo.path}/issues", repo.path]
    for path in paths:
        with setting_up("REPOS-003"):
            bob.http.get(path).expect_ok()
    reading, revoked = Event(), Event()

    def read(path: str) -> list[Invocation]:
        reads: list[Invocation] = []
        late = 0
        while late < _READS_AFTER_THE_REVOKE and len(reads) < _MOST_READS:
            late += revoked.is_set()
            reads.append(perform("bob", f"GET {path}", partial(bob.http.get, path)))
            reading.set()
        return reads

    def revoke() -> list[Invocation]:
        reading.wait(world.target.patience.reply)
        grant = f"{repo.path}/collaborators/{bob.login}"
        try:
            return [perform("alice", "revoke", partial(alice.http.delete, grant))]
        finally:
            revoked.set()

    actions: list[Callable[[], list[Invocation]]] = [partial(read, path) for path in paths]
    [removal], *readers = world.at_once([revoke, *actions])
    with setting_up("REPOS-004"):
        expect("the removal", removal.ending).equals("acknowledged")
    # In case every reader gave up before a slow removal returned.
    reads = [*(op for ops in readers for op in ops), *read(shared.path)]
    expect("the anomalies", served_after(removal, reads)).equals([])
