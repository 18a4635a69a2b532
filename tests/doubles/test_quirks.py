"""One deviation fails one requirement, and not a hundred."""

import shutil

from conformance.spec.selection import Selection
from tests.doubles import quirks
from tests.doubles.bench import complaints

BROKEN_BY = {
    "REPOS-031": "no route to ask about one collaborator",
    "ISSUES-029": "lists without bodies",
    "COMMENTS-022": "edits and search hits count no comments",
    "COMMENTS-013": "the same, as the SHOULD that asks for the count",
    "SEARCH-030": "search ignores sort and order",
    "LABELS-008": "a bare array of labels is refused",
    "LABELS-019": "unknown labels are dropped",
    "PROTOCOL-018": "errors name no field",
    "GRAPHQL-045": "only gh's variables are read",
    "PROTOCOL-025": "URLs name another host",
    "ORGS-007": "a member cannot be removed",
    "ACCESS-006": "a reader can create a label",
}
if shutil.which("gh"):
    BROKEN_BY["GRAPHQL-053"] = "errors name no field, so gh cannot tell that a label exists"
MOST_BLOCKED = 20  # What is about a removal cannot be judged without one.


def test_a_quirky_backend_fails_what_its_quirks_break_and_nothing_else(double):
    double.become(quirks.__name__, "BACKENDS", "quirky")

    found = complaints(double.judge(Selection(), jobs=2))

    blocked = {id: why[0] for id, (outcome, why) in found.items() if outcome == "blocked"}
    outcomes = {id: outcome for id, (outcome, _) in found.items() if id not in blocked}
    assert outcomes == dict.fromkeys(BROKEN_BY, "failed"), found
    assert set(blocked.values()) <= {"fix ORGS-007 first", "fix REPOS-031 first"}, blocked
    assert len(blocked) <= MOST_BLOCKED, blocked
    assert double.crashes() == []
    assert double.felt() == {"rate limits", "readers create labels", "only gh's variables"}


def test_the_site_admins_token_is_refused_as_an_account(double):
    double.become(quirks.__name__, "BACKENDS", "quirky")

    report = double.judge_only("REPOS-001", tokens=(quirks.SITE_ADMINS_TOKEN,))

    assert report.verdict == "could-not-judge"
    assert "token 1 is a site admin's" in report.reason
