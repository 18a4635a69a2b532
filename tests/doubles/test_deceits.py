"""No false pass: what is broken is not taken for absent, late or unlucky."""

import pytest

from conformance.client.target import Patience
from conformance.spec.selection import Selection
from tests.doubles import deceits
from tests.doubles.bench import outcomes


@pytest.mark.parametrize(
    ("backend", "requirement"),
    [
        ("a history that comes late, for anyone", "ACCESS-121"),
        ("read state that comes with a mark, for anyone", "ACCESS-304"),
        ("presence that comes with a heartbeat, for anyone", "ACCESS-301"),
        ("a history that crashes", "GIT-060"),
        ("locking crashes", "ISSUES-067"),
        ("issuing a token crashes", "IDENTITY-014"),
        ("two of three searches crash", "SEARCH-001"),
        ("one grant in two crashes", "REPOS-046"),
        ("a rename drops unused labels", "REPOS-016"),
        ("a rename starts the numbers anew", "REPOS-016"),
    ],
)
def test_it_fails(double, backend, requirement):
    double.become(deceits.__name__, "BACKENDS", backend)

    report = double.judge_only(requirement, fail_fast=True, patience=Patience(lag=10))

    assert (report.verdict, outcomes(report)) == ("does-not-conform", {requirement: "failed"})
    assert double.crashes() == []


def test_a_crash_that_set_up_rides_over_fails_the_requirement_of_that_step(double):
    double.become(deceits.__name__, "BACKENDS", "one grant in two crashes")

    report = double.judge_only("REPOS-003", "REPOS-046")

    assert outcomes(report) == {"REPOS-003": "failed", "REPOS-046": "passed"}


def test_a_crash_on_invalid_input_fails_only_the_requirement_about_that(double):
    double.become(deceits.__name__, "BACKENDS", "bad input crashes")

    report = double.judge_only("PROTOCOL-029", "PROTOCOL-030")

    assert outcomes(report) == {"PROTOCOL-029": "passed", "PROTOCOL-030": "failed"}


def test_a_run_in_which_nothing_passed_does_not_conform(double):
    double.become(deceits.__name__, "BACKENDS", "no workspace")

    report = double.judge(Selection(areas=("workspace",)))

    assert (report.verdict, report.reason) == ("could-not-judge", "no selected requirement passed")
