"""The scenes are rich enough that a backend which ignores a parameter gives a wrong answer."""

from collections import defaultdict
from contextlib import suppress
from itertools import combinations, product

import pytest

from conformance.model.combining import every_pair
from conformance.model.query import Choice
from conformance.model.state import Missing
from conformance.model.sweep import CHAPTERS
from conformance.model.texts import CAPTION
from tests.model.imagined import played, state_after

STATES = {chapter.name: state_after(chapter) for chapter in CHAPTERS if chapter.varied}
VARIED = [
    pytest.param(STATES[chapter.name], query, id=f"{chapter.name}: {query.operation}")
    for chapter in CHAPTERS
    for query in chapter.varied
    if query.parameters
    if chapter.name != "reading marks"  # It varies a read only to see that it changes nothing.
]


def answer(state, query, *choices):
    """About the subject that shows the most, as in a run."""
    answers = []
    for subject in query.subjects(state):
        with suppress(Missing):
            shown = query.answer(state, subject, query.chosen(*choices))
            answers.append((len(query.shows(state, subject)), shown))
    return max(answers, key=lambda it: it[0])[1]


def filters(parameter):
    """A parameter that keeps everything is there only for others to be tried beside it."""
    if all(choice.keeps is Choice.keeps for choice in parameter):
        return []
    return [choice for choice in parameter[1:] if not choice.order]


@pytest.mark.parametrize(("state", "query"), VARIED)
def test_dropping_any_filter_changes_an_answer(state, query):
    for parameter in query.parameters:
        answers = [answer(state, query, choice) for choice in filters(parameter)]
        assert not answers or any(it != answer(state, query) for it in answers), parameter


@pytest.mark.parametrize(("state", "query"), VARIED)
def test_reversing_any_order_changes_an_answer(state, query):
    for choice in (it for parameter in query.parameters for it in parameter if it.order):
        values = {it[choice.order.lstrip("-")] for it in answer(state, query).values()}
        assert len(values) > 1, choice.params


@pytest.mark.parametrize(("state", "query"), VARIED)
def test_dropping_a_filter_beside_another_changes_an_answer(state, query):
    for one, other in combinations(filter(filters, query.parameters), 2):
        for dropped, kept in ((one, other), (other, one)):
            assert any(
                answer(state, query, a, b) != answer(state, query, b)
                for a, b in product(filters(dropped), filters(kept))
            ), (dropped[1].params, kept[1].params)


@pytest.mark.parametrize(("state", "query"), VARIED)
def test_dropping_a_sort_beside_a_filter_changes_an_order(state, query):
    """The backend then falls back on its default, which is mostly the order of creation."""
    orders = [it for parameter in query.parameters for it in parameter if it.order and not it.alone]

    def is_unlike_creation(field, *choices):
        values = [it[field] for it in answer(state, query, *choices).values()]
        return values != sorted(values)

    sorts = {it.order.lstrip("-") for it in orders} - {"created_at"}
    for field, parameter in product(sorts, filter(filters, query.parameters)):
        combined = [it for it in filters(parameter) if not it.alone]
        if any(len(answer(state, query, it)) > 2 for it in combined):
            assert any(is_unlike_creation(field, it) for it in combined), (
                field,
                combined[0].params,
            )


OPTIONAL = {
    "repo": {"description", "homepage", "private"},
    "label": {"description"},
    "milestone": {"description", "due_on"},
    "issue": {"body", "labels", "assignees", "milestone"},
    "pull": {"body", "labels", "assignees", "milestone"},
    "team": {"description", "privacy"},
}


def test_each_edit_meets_every_field_that_it_could_wipe():
    unmet = defaultdict(list)
    for step, state in (it for chapter in CHAPTERS for it in played(chapter)):
        if step and step.subject in state and step.subject.kind in OPTIONAL:
            empty = {it for it in OPTIONAL[step.subject.kind] if not state.value(step.subject, it)}
            for field in step.fields or [""]:
                unmet[step.name, step.subject.kind, field].append(empty - step.fields.keys())

    always = {use: set.intersection(*each) for use, each in unmet.items()}
    assert {use: fields for use, fields in always.items() if fields} == {}


def test_each_write_of_a_text_meets_a_hard_one():
    is_hard = defaultdict(bool)
    for step, _ in (it for chapter in CHAPTERS for it in played(chapter)):
        for field in step.fields.keys() & {"body", "description", "text"} if step else ():
            text = str(step.fields[field])
            is_hard[step.name, field] |= CAPTION in text or len(text) > 10_000

    assert [use for use, met in is_hard.items() if not met] == []


@pytest.mark.parametrize(("state", "query"), VARIED)
def test_each_two_filters_are_sent_together_where_either_would_be_missed(state, query):
    subject = next(iter(query.subjects(state)))
    parameters = [[it for it in filters(each) if not it.alone] for each in query.parameters]

    sent = list(every_pair(query, state, subject, parameters))

    for pair in (it for two in combinations(parameters, 2) for it in product(*two)):
        assert any(set(pair) <= set(choices) for choices in sent), [it.params for it in pair]
    for triple in (it for it in sent if len(it) == 3):
        assert answer(state, query, *triple) not in [
            {},
            *(answer(state, query, *it) for it in combinations(triple, 2)),
        ]
