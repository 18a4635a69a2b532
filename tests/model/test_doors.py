"""Whatever one door is seen to show or to follow, every door to that kind of thing is too.

A door cannot be caught out while its list is empty, its text short or its count only rising.
"""

from collections import defaultdict
from contextlib import suppress
from itertools import pairwise

import pytest

from conformance.model.queries.objects import WRONG_KINDS
from conformance.model.state import Missing
from conformance.model.sweep import CHAPTERS
from tests.model.imagined import states_of

TEXTS = {"title", "body", "description", "message", "text"}
SIZES = (99, 199, 9_999, 49_999)
# They move with a text, with a commit or with the clock.
INCIDENTAL = {"size", "updated_at", "deletions", "old_blob", "old_mode", "status", "commit"}
# Only the repository's own doors are asked across these, since each changes where the rest is.
UPHEAVALS = {"owner", "home", "has_issues", "default_branch"}
BLIND = {
    "The model alone does not know what they show": {
        *("issues/list-events log", "issues/get-event log", "wiki/list-revisions revision"),
    },
    "They are to show nothing": {it.name for it in WRONG_KINDS},
}
BRIEF = {
    "repos/list-for-user repo": "It shows a repository only while that is public",
    "pulls/list repo": "Only a private repository has a pull request",
    "orgs/list-invitation-teams team": "An invitation lasts one step",
    "repos/list-teams team": "Each team that it lists has the one repository",
}


def sights(query, states):
    for subject in {key for state in states for key in query.subjects(state)}:
        for old, new in pairwise(states):
            yield from query.news(subject, old, new)
        for state in states:
            with suppress(Missing):
                for thing in query.shows(state, subject).values():
                    yield "shows a thing"
                    for name in TEXTS & thing.keys() & query.shape.fields.keys():
                        size = len(str(thing[name]))
                        yield from (f"{name} exceeds {it}" for it in SIZES if size > it)


@pytest.fixture(scope="module")
def survey():
    seen, doors = defaultdict(set), {}
    for chapter in CHAPTERS:
        states = states_of(chapter)
        for query in chapter.doors:
            asked = [states[0], states[-1]] if query.seldom else states
            seen[query.name] |= set(sights(query, asked))
            doors[query.name] = query
    return seen, doors


def family(query):
    return {"pull": "issue"}.get(query.shape.kind, query.shape.kind)


def test_every_door_shows_something(survey):
    seen, _ = survey
    empty = {name for name, it in seen.items() if "shows a thing" not in it}
    assert empty == set().union(*BLIND.values())


def test_every_door_meets_what_another_does(survey):
    seen, doors = survey
    possible, unmet = defaultdict(set), {}
    for name, query in doors.items():
        possible[family(query)] |= seen[name]

    for name, query in doors.items():
        fields = query.shape.fields.keys() - INCIDENTAL - UPHEAVALS
        met = seen[name] | {it.replace("falls", "changes") for it in seen[name]}
        unmet[name] = sorted(it for it in possible[family(query)] - met if it.split()[0] in fields)

    assert {name: it for name, it in unmet.items() if it and name not in BRIEF} == {}
    assert [name for name in BRIEF if not unmet[name]] == []
