"""What an edit changes, and what it must leave alone."""

from dataclasses import replace

import pytest

from conformance.checks.clock import next_second
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_fields
from conformance.client.things import Memory, label_names
from conformance.errors import Violation


@pytest.mark.requirement("ISSUES-003")
@pytest.mark.parametrize("field", ["title", "body"])
def test_an_edit_is_returned_and_stored(alice: Agent, field: str) -> None:
    repo, elsewhere = alice.create_repo(), alice.create_repo()
    namesakes = [alice.remember(elsewhere, "Use tabs", "Everywhere.") for _ in range(2)]
    older, memory, newer = (alice.remember(repo, "Use tabs", "Everywhere.") for _ in range(3))

    for text in ("Use spaces", "Use four spaces"):
        reply = alice.http.patch(memory.path, json={field: text})

        expect(f"the {field} returned", reply.doc().text(field)).equals(text)
        expect(f"the {field} stored", getattr(alice.read(memory), field)).equals(text)

    for other in (older, newer, *namesakes):
        expect("another issue", alice.read(other)).equals(other)


@pytest.mark.requirement("ISSUES-006")
def test_a_closed_issue_is_edited_without_reopening(alice: Agent) -> None:
    repo = alice.create_repo()
    closed = alice.forget(alice.remember(repo, "Session", "status: active", ["status:active"]))
    alice.create_labels(repo, "status:closed")
    changes = {"title": "Release planning", "body": "status: closed", "labels": ["status:closed"]}

    alice.http.patch(closed.path, json=changes).expect_ok()

    stored = alice.read(closed)
    expect("the state", stored.state).equals("closed")
    expect("the title, body and labels", [stored.title, stored.body, sorted(stored.labels)]).equals(
        list(changes.values())
    )


@pytest.mark.requirement("ISSUES-008")
@pytest.mark.parametrize(
    "change",
    [
        {"title": "Ship on Monday"},
        {"body": "After the review."},
        {"state": "closed"},
        {"labels": ["kind:task"]},
        {"assignees": []},
    ],
    ids=lambda change: next(iter(change)),
)
def test_an_edit_leaves_other_fields_alone(alice: Agent, change: dict[str, object]) -> None:
    labels = ["kind:task", "topic:release"]
    memory = alice.remember(alice.create_repo(), "Ship", "Soon.", labels, assignees=[alice.login])

    def other_fields() -> dict[str, object]:
        issue = alice.http.get(memory.path).doc()
        fields = {name: issue[name] for name in ("id", "number", "title", "body", "state")}
        fields["labels"] = sorted(label_names(issue))
        fields["assignees"] = (
            pluck(issue.docs("assignees"), "login") if issue.get("assignees") else []
        )
        return {name: value for name, value in fields.items() if name not in change}

    before = other_fields()

    alice.http.patch(memory.path, json=change).expect_ok()

    expect("the fields not named", other_fields()).equals(before)


@pytest.mark.requirement("ISSUES-008")
def test_an_edit_of_several_fields_applies_each(alice: Agent) -> None:
    repo = alice.create_repo()
    memory = alice.remember(repo, "Session", "Open", ["status:active"])
    alice.create_labels(repo, "status:closed")
    changes = {"title": "Planning", "body": "Done", "state": "closed", "labels": ["status:closed"]}

    alice.http.patch(memory.path, json=changes).expect_ok()

    labels = frozenset({"status:closed"})
    wanted = replace(memory, title="Planning", body="Done", state="closed", labels=labels)
    expect("the issue", alice.read(memory)).equals(wanted)


@pytest.mark.requirement("ISSUES-009")
def test_an_empty_body_clears_it(alice: Agent) -> None:
    memory = alice.remember(alice.create_repo(), "Staging login", "Pasted by mistake")

    alice.http.patch(memory.path, json={"body": ""}).expect_ok()

    expect("the issue", alice.read(memory)).equals(replace(memory, body=""))


@pytest.mark.requirement("ISSUES-017")
def test_an_edit_moves_only_updated_at(alice: Agent) -> None:
    repo = alice.create_repo()
    changes = [{"title": "Use spaces"}, {"body": "Four of them."}, {"state": "closed"}]
    memories = [alice.remember(repo, "Use tabs") for _ in changes]
    originals = [alice.http.get(memory.path).doc() for memory in memories]
    next_second()

    for memory, before, change in zip(memories, originals, changes, strict=True):
        alice.edit(memory, **change)

        after = alice.http.get(memory.path).doc()
        expect("created_at", after.time("created_at")).equals(before.time("created_at"))
        if after.time("updated_at") <= before.time("updated_at"):
            raise Violation(f"updated_at to be after {before['updated_at']}", after["updated_at"])


@pytest.mark.requirement("ISSUES-024")
def test_an_unknown_state_refuses_the_whole_edit(alice: Agent) -> None:
    memory = alice.remember(alice.create_repo(), "Use tabs")

    alice.http.patch(memory.path, json={"title": "Use spaces", "state": "stale"}).expect(422)

    expect("the issue", alice.read(memory)).equals(memory)


@pytest.mark.requirement("ISSUES-048")
def test_an_issue_locks_and_unlocks(alice: Agent) -> None:
    memory = alice.remember(alice.create_repo(), "Team contract")
    expect("the lock of a new issue", _lock(alice, memory)).equals((False, None))

    alice.http.put(f"{memory.path}/lock", json={"lock_reason": "resolved"}).expect_ok()
    alice.edit(memory, body="Final.")
    expect("the lock and its reason", _lock(alice, memory)).equals((True, "resolved"))

    alice.http.delete(f"{memory.path}/lock").expect_ok()
    expect("the lock and its reason", _lock(alice, memory)).equals((False, None))


@pytest.mark.requirement("ISSUES-049")
def test_an_edit_locks_and_unlocks(alice: Agent) -> None:
    memory = alice.remember(alice.create_repo(), "Team contract")

    for locked in (True, False):
        alice.http.patch(memory.path, json={"locked": locked}).expect_ok()

        expect("locked", alice.http.get(memory.path).doc().flag("locked")).equals(locked)


@pytest.mark.requirement("ISSUES-065")
def test_an_edit_keeps_the_reasons_for_closing_and_locking(alice: Agent) -> None:
    task = alice.remember(alice.create_repo(), "Draft")
    alice.edit(task, state="closed", state_reason="not_planned")
    alice.http.put(f"{task.path}/lock", json={"lock_reason": "resolved"}).expect_ok()

    alice.edit(task, title="Final")

    wanted: dict[str, object] = {
        "state_reason": "not_planned",
        "closed_by.login": alice.login,
        "locked": True,
        "active_lock_reason": "resolved",
    }
    expect_fields("the issue", alice.http.get(task.path).doc(), wanted)


def _lock(agent: Agent, memory: Memory) -> tuple[bool, object]:
    issue = agent.http.get(memory.path).doc()
    return issue.flag("locked"), issue.get("active_lock_reason") or None
