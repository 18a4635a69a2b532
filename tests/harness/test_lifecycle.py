import re
from random import Random
from types import SimpleNamespace

import pytest

from conformance.client.target import Patience
from conformance.errors import Violation
from conformance.laws.exploring import shortest_failure
from conformance.model.histories import Invocation, lost_or_invented, out_of_order, served_after
from tests.commands import clawmem
from tests.scripted import Answer, relay


def test_a_failure_shrinks_to_a_short_story_that_its_seed_replays(tmp_path, clawmem_server):
    def dropping_comments(asked):
        return asked.method == "POST" and asked.path.endswith("/comments") and Answer(201, {})

    with relay(clawmem_server.url, dropping_comments) as target:
        options = ["--target", target.url, "--requirement", "LIFECYCLE-001", "--seed", 3]
        runs = [clawmem(tmp_path, "run", *options) for _ in range(2)]

    for run in runs:
        assert run.status == 1
        assert re.search(r"\n  1\. \w+: CreateComment .*\n\n", run.out), run.out
        assert re.search("expected  comment .* to be there", run.out)


def test_a_seed_gives_the_same_steps_and_another_seed_others(tmp_path, clawmem_server):
    def steps(seed):
        with relay(clawmem_server.url) as target:
            options = ["--target", target.url, "--requirement", "LIFECYCLE-001", "--seed", seed]
            assert clawmem(tmp_path, "run", "--depth", "smoke", *options).status == 0
        return [
            (a.method, re.sub(r".*/|cmc.*|\d", "", a.path))
            for a in target.asked
            if a.method != "GET"
        ]

    assert steps(1) == steps(1) != steps(2)


def write(value, ending="acknowledged", actor="a", at=0):
    return Invocation(actor, value, at, at + 1, ending)


@pytest.mark.parametrize(
    ("ending", "stored", "sound"),
    [
        ("acknowledged", ["x"], True),
        ("acknowledged", [], False),
        ("acknowledged", ["x", "x"], False),
        ("acknowledged", ["x", "y"], False),
        ("refused", [], True),
        ("refused", ["x"], False),
        ("unknown", [], True),
        ("unknown", ["x"], True),
        ("unknown", ["x", "x"], False),
    ],
)
def test_what_a_writes_ending_promises(ending, stored, sound):
    assert (lost_or_invented([write("x", ending)], stored) == []) == sound


def test_only_one_writers_own_order_matters():
    history = [write("a1"), write("b1", actor="b", at=1), write("a2", at=2)]
    assert out_of_order(history, ["b1", "a1", "a2"]) == []
    assert out_of_order(history, ["a2", "b1", "a1"]) == ["'a2' stands before 'a1'"]


def test_a_read_may_overlap_a_revoke_but_not_follow_it():
    revoke = write("revoke", at=10)
    assert served_after(revoke, [write("r", at=10.5), write("r", "refused", at=12)]) == []
    assert len(served_after(revoke, [write("r", at=12)])) == 1


@pytest.fixture
def world():
    return SimpleNamespace(random=Random(1), target=SimpleNamespace(patience=Patience()))


def test_as_many_long_stories_are_told_as_asked_for(world):
    told = []

    shortest_failure(world, told.append, stories=12, length=36)

    assert [len(story) for story in told] == [36] * 12


def test_a_long_story_shrinks_to_the_move_that_fails(world):
    def play(story):
        if any(move.step == 33 for move in story):
            raise Violation("no such move", str(len(story)))

    assert shortest_failure(world, play, stories=12, length=36).got == "1"
