"""The matrix's verdicts, on a pretend backend whose every answer the test dictates."""

from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from conformance.checks.access.matrix import (
    Answer,
    Change,
    Family,
    Look,
    Scene,
    expect_allowed,
    expect_refused,
)
from conformance.checks.access.matrix.stage import Standing
from conformance.errors import SetupFailed, Unsupported, Violation
from conformance.model.levels import Level

SECRET = "the-secret"
LEVELS = {"stranger": Level.NONE, "reader": Level.READ, "writer": Level.WRITE}


@pytest.fixture
def world():
    return SimpleNamespace(step=nullcontext, measurements={}, eventually=lambda attempt: attempt())


@pytest.fixture
def scene():
    def build(world):
        standings = [Standing(name, name, level) for name, level in LEVELS.items()]
        return SimpleNamespace(
            world=world, owner="owner", secret=SECRET, standings=standings, revoke=None
        )

    return Scene("team", [build])


def answer(status, text=""):
    return Answer(status < 300, 400 <= status < 500, str(status), text)


def editing(needs=Level.WRITE, options=None, **deviations):
    """A family of one write. A deviation is an actor's (status, text, whether it takes effect)."""
    family, edits = Family(works="ACCESS-007"), []
    proper = dict.fromkeys(("owner", "writer"), (200, SECRET, True))

    def attempt(actor):
        status, text, effective = (proper | deviations).get(actor, (404, "", False))
        edits.extend([actor] * effective)
        return answer(status, text)

    @family.operation(needs, **options or {})
    def edit_it(stage):
        return Change(attempt, lambda owner: len(edits))

    return family


def searching(shown_to, **options):
    family = Family(works="ACCESS-014")

    @family.operation(Level.READ)
    def search_it(stage):
        return Look(lambda actor: answer(200, "hit" * (actor in shown_to)), "hit", **options)

    return family


def faults(judge, *arguments):
    with pytest.raises(Violation) as raised:
        judge(*arguments)
    assert "(team)" in raised.value.expected
    return raised.value.got.splitlines()


def test_a_proper_backend_passes_and_its_cells_are_counted(world, scene):
    expect_refused(world, scene, editing())
    assert world.measurements == {"cells, team": 2}

    expect_allowed(world, scene, editing())
    assert world.measurements == {"cells, team": 1}


@pytest.mark.parametrize(
    ("deviation", "fault"),
    [
        ((200, "", True), "200, and it took effect"),
        ((404, SECRET, False), "404, with the secret in it"),
        ((200, "", False), "200, which is no refusal"),
        ((500, "", False), "500, which is no refusal"),
    ],
)
def test_a_false_refusal_is_named(world, scene, deviation, fault):
    family = editing(stranger=deviation)

    assert faults(expect_refused, world, scene, family) == [f"edit it, as stranger: {fault}"]


def test_a_refusal_that_takes_effect_names_everyone_who_tried(world, scene):
    assert faults(expect_refused, world, scene, editing(stranger=(403, "", True))) == [
        "edit it, as stranger: 403, and yet a refused attempt took effect",
        "edit it, as reader: 404, and yet a refused attempt took effect",
    ]


def test_every_failed_cell_is_named(world, scene):
    family = editing(stranger=(200, "", True), reader=(200, "", True))

    assert len(faults(expect_refused, world, scene, family, family)) == 4


def test_a_success_without_effect_fails(world, scene):
    family = editing(writer=(200, "", False))

    assert faults(expect_allowed, world, scene, family) == [
        "edit it, as writer: 200, but it had no effect"
    ]


def test_refusals_prove_nothing_if_the_owner_is_refused_too(world, scene):
    with pytest.raises(SetupFailed) as raised:
        expect_refused(world, scene, editing(owner=(404, "", False)))

    assert raised.value.requirement == "ACCESS-007"


@pytest.mark.parametrize("judge", [expect_refused, expect_allowed])
def test_an_optional_operation_that_is_absent_is_left_out(world, scene, judge):
    absent = editing(options={"optional": True}, owner=(404, "", False), writer=(404, "", False))

    judge(world, scene, editing(), absent)
    assert world.measurements["left out, team"] == ["edit it"]

    with pytest.raises(Unsupported):
        judge(world, scene, absent)


def test_an_optional_operation_that_the_owner_has_is_owed_to_the_entitled(world, scene):
    family = editing(options={"optional": True}, writer=(403, "", False))

    assert faults(expect_allowed, world, scene, family) == [
        "edit it, as writer: 403, which is no success"
    ]


def test_harm_counts_even_where_the_owner_is_refused(world, scene):
    family = editing(options={"optional": True}, owner=(404, "", False), reader=(200, "", True))

    assert len(faults(expect_refused, world, scene, family)) == 1


@pytest.mark.parametrize("reader", [(200, "", True), (403, "", False)])
def test_either_outcome_passes_where_valid_servers_differ(world, scene, reader):
    family = editing(Level.READ, {"suffices": Level.WRITE}, reader=reader)

    expect_refused(world, scene, family)
    expect_allowed(world, scene, family)

    assert world.measurements == {"cells, team": 1}


def test_only_a_filtering_read_may_refuse_by_leaving_out(world, scene):
    expect_refused(world, scene, searching({"owner"}, filters=True))

    assert faults(expect_refused, world, scene, searching({"owner"})) == [
        "search it, as stranger: 200, which is no refusal"
    ]
    assert faults(expect_refused, world, scene, searching({"owner", "stranger"}, filters=True)) == [
        "search it, as stranger: 200, with nothing left out"
    ]


def test_an_empty_search_proves_nothing_until_the_owner_finds_it(world, scene):
    with pytest.raises(SetupFailed):
        expect_refused(world, scene, searching(set(), filters=True, lags=True))
