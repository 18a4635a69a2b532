"""Agents that write at the same instant."""

from functools import partial

import pytest

from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.world.world import World


@pytest.mark.requirement("ISSUES-013")
def test_simultaneous_issues_get_their_own_numbers(world: World, alice: Agent) -> None:
    repo = alice.create_repo()
    titles = [f"Lesson {n}" for n in range(world.effort(smoke=8, standard=8, deep=40))]

    replies = world.at_once(
        [partial(alice.http.post, f"{repo.path}/issues", json={"title": t}) for t in titles]
    )

    numbers = [reply.doc().number("number") for reply in replies]
    expect("the numbers", numbers).holds_exactly(set(numbers))
    stored = [(issue["number"], issue["title"]) for issue in alice.issues(repo)]
    expect("the issues stored", stored).holds_exactly(zip(numbers, titles, strict=True))


@pytest.mark.requirement("ISSUES-014")
def test_simultaneous_edits_of_different_fields_all_land(world: World, alice: Agent) -> None:
    repo = world.commons()
    alice.create_labels(repo, "kind:skill")
    changes = {"title": "New", "body": "Rewritten", "state": "closed", "labels": ["kind:skill"]}

    for _ in range(world.effort(smoke=3, standard=3, deep=40)):
        memory = alice.remember(repo, "Old", "Draft")
        edits = [partial(alice.http.patch, memory.path, json={k: v}) for k, v in changes.items()]

        for reply in world.at_once(edits):
            reply.expect_ok()

        stored = alice.read(memory)
        fields = [stored.title, stored.body, stored.state, sorted(stored.labels)]
        expect("the title, body, state and labels", fields).equals(list(changes.values()))


@pytest.mark.requirement("ISSUES-015")
def test_rival_edits_do_not_blend(world: World, alice: Agent) -> None:
    memory = alice.remember(world.commons(), "Draft", "Draft")

    for attempt in range(world.effort(smoke=2, standard=2, deep=25)):
        versions = [f"Version {attempt}.{rival}" for rival in range(4)]
        edits = [{"title": version, "body": version} for version in versions]

        replies = world.at_once([partial(alice.http.patch, memory.path, json=e) for e in edits])

        # Telling the loser of a race so is as good as letting the last edit win.
        accepted = [v for v, r in zip(versions, replies, strict=True) if _won(r)]
        stored = alice.read(memory)
        expect("the title", stored.title).is_one_of(*(accepted or versions))
        expect("the body", stored.body).equals(stored.title)


def _won(reply: Reply) -> bool:
    return reply.status != 409 and reply.expect_ok().ok
