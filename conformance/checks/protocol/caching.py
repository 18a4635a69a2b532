"""Conditional requests: cheap while nothing changes, and never stale."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from email.utils import format_datetime
from functools import partial

import pytest

from conformance.checks.depth import deep
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.client.observe import server_time
from conformance.client.reply import Reply
from conformance.client.things import Memory
from conformance.errors import setting_up
from conformance.world.world import World

_KINDS_OF_CHANGE = (
    "absent-issue", "title", "issue-labels", "new-issue", "listed-title", "comment",
    "edited-comment", "label", "description",
)  # fmt: skip


@dataclass(frozen=True)
class Change:
    """After `make(word)`, the reply at `path` holds `word`, as `covered_by` requires."""

    path: str
    covered_by: str
    make: Callable[[str], object]


def _change(world: World, kind: str) -> Change:
    alice = world.agent("alice")
    memory = world.shared("caching", lambda: alice.remember(alice.create_repo(), "Deploys freeze"))
    repo, newest = memory.repo, memory
    if kind == "absent-issue":
        newest = alice.remember(repo, "The newest")
    if kind == "edited-comment":
        said = alice.comment(memory, "Confirmed")

    def retitle(word: str) -> None:
        alice.edit(memory, title=word)

    def label(word: str) -> None:
        alice.create_labels(repo, word)
        alice.edit(memory, labels=[word])

    def create(word: str) -> None:
        alice.remember(repo, word)

    def comment(word: str) -> None:
        alice.comment(memory, word)

    @setting_up("COMMENTS-010")
    def reword(word: str) -> None:
        alice.http.patch(said.path, json={"body": word}).expect_ok()

    @setting_up("REPOS-014")
    def describe(word: str) -> None:
        alice.http.patch(repo.path, json={"description": word}).expect_ok()

    issues = f"{repo.path}/issues"
    return {
        "absent-issue": Change(f"{issues}/{newest.number + 1}", "ISSUES-001", create),
        "title": Change(memory.path, "ISSUES-003", retitle),
        "issue-labels": Change(memory.path, "LABELS-006", label),
        "new-issue": Change(issues, "ISSUES-005", create),
        "listed-title": Change(issues, "ISSUES-005", retitle),
        "comment": Change(f"{memory.path}/comments", "COMMENTS-002", comment),
        "edited-comment": Change(f"{memory.path}/comments", "COMMENTS-010", reword),
        "label": Change(f"{repo.path}/labels?per_page=100", "LABELS-001", label),
        "description": Change(repo.path, "REPOS-014", describe),
    }[kind]


def _expect_fresh(alice: Agent, change: Change, word: str, condition: dict[str, str]) -> None:
    change.make(word)
    conditional = alice.http.get(change.path, headers=condition)
    if conditional.status != 200 or word not in conditional.text:
        with setting_up(change.covered_by):
            expect("the reply", alice.http.get(change.path).expect(200).text).contains(word)
        raise conditional.violation(f'200 with the new text "{word}"')


def _if_none_match(reply: Reply) -> dict[str, str]:
    return {"If-None-Match": reply.headers.get("etag", '"none was sent"')}


def _if_modified_since(reply: Reply) -> dict[str, str]:
    earlier = format_datetime(server_time(reply) - timedelta(seconds=1), usegmt=True)
    return {"If-Modified-Since": reply.headers.get("last-modified", earlier)}


@pytest.fixture
def memory(world: World, alice: Agent) -> Memory:
    return alice.remember(world.commons(), "Deploys freeze on Fridays")


@pytest.mark.requirement("PROTOCOL-012")
def test_an_unchanged_reply_is_not_sent_again(world: World, alice: Agent, memory: Memory) -> None:
    org, repo = world.org(), memory.repo

    def revalidate(path: str) -> None:
        first = alice.http.get(path).expect(200)
        expect("the headers", list(first.headers)).contains("etag")
        alice.http.get(path, headers=_if_none_match(first)).expect(304)

    for path in (repo.path, f"{repo.path}/issues", f"{repo.path}/labels", memory.path):
        revalidate(path)
    revalidate(f"{memory.path}/comments")
    # These hold counts that other checks may change between two requests.
    for path in ("/user", org.path, org.create_team().path):
        world.eventually(partial(revalidate, path))


@pytest.mark.requirement("PROTOCOL-013")
@pytest.mark.parametrize("kind", _KINDS_OF_CHANGE)
def test_an_old_etag_gets_the_new_state(world: World, alice: Agent, kind: str) -> None:
    change = _change(world, kind)
    _expect_fresh(alice, change, world.word(), _if_none_match(alice.http.get(change.path)))


@pytest.mark.requirement("PROTOCOL-013")
def test_an_old_etag_shows_that_a_memory_is_forgotten(alice: Agent, memory: Memory) -> None:
    alice.remember(memory.repo, "A later memory, which stays")
    issues = f"{memory.repo.path}/issues"
    conditions = {path: _if_none_match(alice.http.get(path)) for path in (memory.path, issues)}

    alice.forget(memory)

    for path, condition in conditions.items():
        alice.http.get(path, headers=condition).expect(200)


@pytest.mark.requirement("PROTOCOL-014")
@pytest.mark.parametrize(
    "kind", [deep(it) if n % 2 == 0 else it for n, it in enumerate(_KINDS_OF_CHANGE)]
)
def test_an_old_date_gets_the_new_state(world: World, alice: Agent, kind: str) -> None:
    change = _change(world, kind)
    before = alice.http.get(change.path)
    if "last-modified" in before.headers:
        time.sleep(1.1)  # HTTP dates have whole seconds.
    _expect_fresh(alice, change, world.word(), _if_modified_since(before))
