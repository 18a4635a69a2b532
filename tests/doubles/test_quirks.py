"""One deviation fails one requirement, and not a hundred."""

from conformance.spec.selection import Selection
from tests.doubles import quirks
from tests.doubles.bench import complaints

BROKEN_BY = {
    "REPOS-031": "no route to ask about one collaborator",
    "CONTRACT-001": "the same route, as an operation of the document",
    "ISSUES-029": "lists without bodies",
    "LABELS-008": "a bare array of labels is refused",
    "LABELS-019": "unknown labels are dropped",
    "PROTOCOL-018": "errors name no field",
}


def test_a_quirky_backend_fails_what_its_quirks_break_and_nothing_is_blocked(double):
    double.become(quirks.__name__, "BACKENDS", "quirky")

    found = complaints(double.judge(Selection(), jobs=2))

    outcomes = {id: outcome for id, (outcome, _) in found.items()}
    assert outcomes == dict.fromkeys(BROKEN_BY, "failed"), found
    assert (double.crashes(), double.felt()) == ([], {"rate limits"})
