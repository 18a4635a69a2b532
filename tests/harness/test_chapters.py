"""One mishap in a chapter of the sweep is one finding, and the chapter is played once."""

from contextlib import closing, contextmanager
from dataclasses import replace

import pytest

from conformance.client.connection import Connection
from conformance.errors import QuotaSpent
from conformance.laws.chapters import findings_of
from conformance.model.chapter import Chapter
from conformance.model.commands.issues import CreateIssue, EditIssue, Lock
from conformance.model.commands.labels import AddLabels, CreateLabel, DeleteLabel, RemoveLabel
from conformance.model.queries.issues import GET_LABEL, LESSON, LIST_LABELS
from conformance.model.state import Key
from conformance.model.sweep.furnishing import LABELS, OPEN, PERSONAL, label
from conformance.settings import Settings
from conformance.spec.selection import Selection
from conformance.world.session import Session
from conformance.world.world import World
from tests.scripted import HANG_UP, Answer, relay

CHAPTER = Chapter(
    "short",
    ("label", "issue"),
    [*PERSONAL, *LABELS[:1], CreateIssue(OPEN, title="Plain")],
    [
        EditIssue(OPEN, title="Retitled").by("bob"),
        Lock(OPEN),
        CreateIssue(Key("issue", "labelled"), title="Labelled", labels=[LESSON]),
        CreateLabel(label(LESSON), color="000000").refused(),
    ],
    doors=(LIST_LABELS, GET_LABEL),
)


@pytest.fixture
def behind(clawmem_server):
    @contextmanager
    def world(interfere, profile="clawmem"):
        selection = Selection(profile=profile)
        with (
            relay(clawmem_server.url, interfere) as target,
            Session(Settings(target=target.url), selection, 1, keep=True).open() as run,
            closing(Connection(run.target)) as connection,
        ):
            yield World(run, connection, "test")

    return world


def at(ending, answer):
    return lambda asked: asked.path.endswith(ending) and answer


def refusing(text):
    return lambda asked: text in asked.body + asked.path.encode() and Answer(422, {})


@pytest.mark.parametrize(
    ("interfere", "blamed"),
    [
        (at("/lock", HANG_UP), {"ISSUES-067"}),
        (refusing(b'"labels"'), {"LABELS-005"}),
        (refusing(b"/collaborators/"), set()),
    ],
    ids=["a dropped connection", "a refused field", "a guest who could not be let in"],
)
def test_only_the_cause_is_blamed(behind, interfere, blamed):
    with behind(interfere) as world:
        findings = findings_of(world, CHAPTER)

    assert (set(findings.breaches), findings.cut_short) == (blamed, None)
    assert {"ISSUES-003", "LABELS-902"} <= findings.proven


def test_a_backend_without_githubs_words_for_levels_is_told_clawmems(behind):
    with behind(refusing(b'"push"'), profile="github") as world:
        findings = findings_of(world, CHAPTER)

    assert findings.breaches == {}
    assert ("bob", "PATCH", 200) in {
        (it.actor, it.method, it.status) for it in world.transcript.raw
    }


def test_a_crash_while_furnishing_is_not_lost(behind):
    chapter = replace(
        CHAPTER, furnishing=[*CHAPTER.furnishing, Lock(OPEN)], steps=CHAPTER.steps[:1]
    )

    with behind(at("/lock", Answer(500, {}))) as world:
        findings_of(world, chapter)

    assert [crash.setting_up for crash in world.transcript.crashes] == ["CONTRACT-003"]


def test_a_spent_quota_keeps_what_was_found_and_sends_nothing_twice(behind):
    dropping, limit = at("/lock", HANG_UP), Answer(429, {}, {"Retry-After": "3600"})

    with behind(lambda asked: dropping(asked) or (b"Labelled" in asked.body and limit)) as world:
        findings = findings_of(world, CHAPTER)
        sent = len(world.transcript.raw)
        with pytest.raises(QuotaSpent):
            findings_of(world, CHAPTER).report(world, "LABELS-005")

    assert (set(findings.breaches), len(world.transcript.raw)) == ({"ISSUES-067"}, sent)


def test_events_that_go_with_their_label_are_not_held_against_the_next_step(behind):
    chapter = Chapter(
        "forgetting",
        ("label", "issue", "log"),
        [
            *CHAPTER.furnishing,
            AddLabels(OPEN, labels=[LESSON]),
            RemoveLabel(OPEN, labels=[LESSON]),
        ],
        [DeleteLabel(label(LESSON)), EditIssue(OPEN, body="Reworded")],
    )
    deletions = []

    def forgetting(asked):
        if asked.method == "DELETE" and "/issues/" not in asked.path:
            deletions.append(asked)
        return deletions and "/timeline" in asked.path and Answer(200, [])

    with behind(forgetting) as world:
        findings = findings_of(world, chapter)

    assert (findings.breaches, findings.cut_short) == ({}, None)
    assert "ISSUES-070" in findings.proven
