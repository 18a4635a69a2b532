"""What a private repository might give away without being read."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import pytest

from conformance.checks.access.administering import ADMINISTERING, AUDITING
from conformance.checks.access.granting import direct_grant
from conformance.checks.access.matrix import Answer, Stage
from conformance.checks.access.reading import READING
from conformance.checks.access.writing import CONTRIBUTING, MAINTAINING
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.errors import SetupFailed, Unsupported, Violation, setting_up
from conformance.model.levels import Level
from conformance.world.world import World

NONE, READ, WRITE, ADMIN = Level
_MESSAGE = re.compile(r'"message"\s*:\s*"((?:[^"\\]|\\.)*)"')


Comparison = list[tuple[str, Answer, Answer]]


def _answers_before_and_after_deletion(world: World) -> Comparison:
    """The very same requests of a stranger, while a repository exists and once it is gone."""
    return world.ledger.once("private-and-missing", partial(_ask_twice, world), Comparison)


def _ask_twice(world: World) -> Comparison:
    stage, stranger = Stage(world), world.agent("stranger")
    attempts = {}
    for family in (READING, CONTRIBUTING, MAINTAINING, ADMINISTERING, AUDITING):
        for operation in family.operations:
            with suppress(Violation, SetupFailed):  # The matrix reports what cannot be prepared.
                if trial := operation.prepare(stage):
                    attempts[operation.name] = trial.attempt
    private = {name: attempt(stranger) for name, attempt in attempts.items()}
    with setting_up("ACCESS-011"):
        stage.owner.http.delete(stage.repo.path).expect_ok()
    return [(name, private[name], attempt(stranger)) for name, attempt in attempts.items()]


def _expect_alike(world: World, what: str, part: Callable[[Answer], object]) -> None:
    unlike = {
        f"{name}: {part(one)} if private, {part(two)} if missing": one.exchange
        for name, one, two in _answers_before_and_after_deletion(world)
        if part(one) != part(two)
    }
    for exchange in unlike.values():
        expected = f"the same {what} for a private repository and a missing one"
        raise Violation(expected, "\n".join(unlike), exchange=exchange)


@pytest.mark.requirement("ACCESS-038")
def test_private_and_missing_have_one_status(world: World) -> None:
    _expect_alike(world, "status", lambda answer: answer.summary)


@pytest.mark.requirement("ACCESS-039")
def test_private_and_missing_have_one_wording(world: World) -> None:
    _expect_alike(world, "message", lambda answer: _MESSAGE.findall(answer.text))


@pytest.mark.requirement("ACCESS-013")
def test_a_search_counts_only_what_it_may_show(world: World, alice: Agent, bob: Agent) -> None:
    shared, hidden = Stage(world), Stage(world)
    direct_grant(shared, bob)(READ)
    word = world.word()
    for stage in (shared, hidden):
        alice.remember(stage.repo, f"{word} {stage.secret}")

    def search(agent: Agent, scope: str, *wanted: Stage) -> None:
        query = f"{word} in:title is:issue {scope}"
        reply = agent.http.get("/search/issues", params={"q": query, "per_page": 100})
        expect("the hits", reply.expect_ok().text).contains(*(stage.secret for stage in wanted))

    with setting_up("SEARCH-001"):
        world.eventually(lambda: search(alice, f"repo:{hidden.repo.full_name}", hidden))
        world.eventually(lambda: search(bob, f"repo:{shared.repo.full_name}", shared))

    both = [f"repo:{stage.repo.full_name}" for stage in (shared, hidden)]
    for scope in (f"user:{alice.login}", " ".join(both), " ".join(reversed(both))):
        query = f"{word} in:title is:issue {scope}"
        reply = bob.http.get("/search/issues", params={"q": query, "per_page": 100})
        expect("the hits", reply.text).lacks(hidden.secret)
        if reply.ok and "next" not in reply.links:
            found = reply.doc()
            expect("the total count", found.number("total_count")).equals(len(found.docs("items")))


@pytest.mark.requirement("ACCESS-034")
@pytest.mark.parametrize("place", ["body", "comment"])
def test_a_private_cross_reference_is_hidden(
    world: World, alice: Agent, bob: Agent, place: str
) -> None:
    shared, hidden = Stage(world), Stage(world)
    direct_grant(shared, bob)(WRITE)
    set_bob = direct_grant(hidden, bob)
    set_bob(READ)
    reference = f"{hidden.secret} follows from {shared.repo.full_name}#{shared.memory.number}"
    if place == "body":
        alice.remember(hidden.repo, hidden.text, reference)
    else:
        alice.comment(hidden.memory, reference)
    timeline = f"{shared.memory.path}/timeline"
    try:
        world.eventually(
            lambda: expect("a timeline", bob.http.get(timeline).text).contains(hidden.repo.name)
        )
    except Violation:
        raise Unsupported("the backend shows no references between repositories") from None

    set_bob(NONE)

    seen = bob.http.get(timeline).expect_ok().text
    expect("the timeline", seen).lacks(hidden.secret, hidden.repo.name, "cross-referenced")
    for path in (f"{shared.memory.path}/events", f"{shared.repo.path}/issues/events"):
        expect("the events", bob.http.get(path).text).lacks(hidden.secret, hidden.repo.name)


@pytest.mark.requirement("ACCESS-036")
def test_a_validator_is_no_key(world: World, bob: Agent, stranger: Agent) -> None:
    stage = Stage(world)
    set_bob = direct_grant(stage, bob)
    set_bob(READ)
    repo, memory = stage.repo.path, stage.memory.path
    conditions: list[tuple[str, dict[str, str]]] = []
    for path in (repo, memory, f"{memory}/comments", f"{repo}/issues", f"{repo}/labels"):
        with setting_up("ACCESS-002"):
            headers = bob.http.get(path).expect_ok().headers
        tags = dict.fromkeys((headers.get("etag", "*"), "*"))
        conditions += [(path, {"If-None-Match": tag}) for tag in tags]
        if modified := headers.get("last-modified") or headers.get("date"):
            conditions.append((path, {"If-Modified-Since": modified}))
    for path, condition in conditions:
        bob.http.get(path, headers=condition).expect(200, 304)

    set_bob(NONE)

    for path, condition in conditions:
        for outsider in (bob, stranger):
            outsider.http.get(path, headers=condition).expect_refusal()
