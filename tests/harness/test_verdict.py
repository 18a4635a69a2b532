import msgspec
import pytest

from conformance.client.transcript import Transcript
from conformance.errors import SetupFailed, Unjudged, Unsupported, Violation
from conformance.plugin.findings import finding_for
from conformance.report.model import Finding, Known
from conformance.report.tally import Phase, Tally
from conformance.report.verdict import judge
from conformance.spec.catalogue import catalogue

WRONG = Violation("this", "that")
BLOCKED = {"ISSUES-001": Known(blocked_by=("REPOS-001",))}


def result_of(*outcomes, level="MUST", baseline=()):
    """One requirement whose checks ended so; None is a check that never ran."""
    tally = Tally(
        [msgspec.structs.replace(catalogue()["ISSUES-001"], level=level)],
        baseline if isinstance(baseline, dict) else dict.fromkeys(baseline, Known("why")),
    )
    tally.plan({str(n): ["ISSUES-001"] for n in range(len(outcomes))})
    for n, outcome in enumerate(outcomes):
        if outcome:
            finding = None if outcome == "passed" else Finding(str(n), outcome)
            if outcome == "blocked":
                finding = Finding(str(n), outcome, blocked_by="REPOS-001")
            tally.record(Phase(str(n), "call", 0, finding))
    return tally.results()[0]


@pytest.mark.parametrize(
    ("checks", "outcome"),
    [
        (["passed", "passed"], "passed"),
        (["passed", "blocked", "error", "failed"], "failed"),
        (["passed", "blocked"], "blocked"),
        (["passed", "skipped"], "skipped"),
        (["passed", None], "skipped"),
        (["passed", "unsupported"], "passed"),
        (["unsupported"], "unsupported"),
        ([], "error"),
    ],
)
def test_a_requirement_passes_only_if_all_its_checks_could_say_so(checks, outcome):
    assert result_of(*checks).outcome == outcome


@pytest.mark.parametrize(
    ("musts", "shoulds", "verdict"),
    [
        (["passed", "unsupported"], ["failed", "blocked", "error"], "conforms"),
        (["failed", "blocked"], [], "does-not-conform"),
        (["passed", "blocked"], [], "could-not-judge"),
        (["passed", "skipped"], [], "could-not-judge"),
        (["passed", "error"], [], "could-not-judge"),
        (["unsupported"], ["skipped"], "could-not-judge"),
        (["unsupported"], ["failed"], "could-not-judge"),
        ([], [], "could-not-judge"),
    ],
)
def test_the_verdict(musts, shoulds, verdict):
    results = [*map(result_of, musts), *(result_of(o, level="SHOULD") for o in shoulds)]
    assert judge(results)[0] == verdict


def test_a_run_cut_short_never_conforms_but_still_fails():
    assert judge([result_of("passed")], "interrupted") == ("could-not-judge", "interrupted")
    assert judge([result_of("failed")], "interrupted")[0] == "does-not-conform"


@pytest.mark.parametrize(
    ("error", "outcome", "blocked_by"),
    [
        (WRONG, "failed", None),
        (ExceptionGroup("several", [WRONG]), "failed", None),
        (SetupFailed("ISSUES-001", WRONG), "failed", None),
        (SetupFailed("REPOS-001", WRONG), "blocked", "REPOS-001"),
        (Unsupported("no gh"), "unsupported", None),
        (Unjudged("rate limited"), "skipped", None),
        (KeyError("ours"), "error", None),
        (AssertionError("ours"), "error", None),
    ],
)
def test_only_a_violation_is_held_against_the_backend(error, outcome, blocked_by):
    finding = finding_for(error, "check", ["ISSUES-001"], Transcript())
    assert (finding.outcome, finding.blocked_by) == (outcome, blocked_by)


@pytest.mark.parametrize(
    ("checks", "baseline", "outcome", "verdict"),
    [
        (["passed", "failed"], ["ISSUES-001"], "known-failure", "conforms"),
        (["failed"], ["REPOS-001"], "failed", "does-not-conform"),
        (["passed"], ["ISSUES-001"], "passed", "does-not-conform"),
        (["blocked"], ["ISSUES-001", "REPOS-001"], "known-failure", "conforms"),
        (["blocked"], ["ISSUES-001"], "blocked", "could-not-judge"),
        (["blocked"], ["REPOS-001"], "blocked", "could-not-judge"),
        (["failed", "error"], ["ISSUES-001"], "error", "could-not-judge"),
        (["skipped"], ["ISSUES-001"], "skipped", "could-not-judge"),
        (["blocked"], BLOCKED, "known-failure", "conforms"),
        (["failed"], BLOCKED, "failed", "does-not-conform"),
        (["blocked", "failed"], BLOCKED, "failed", "does-not-conform"),
    ],
)
def test_a_baseline_excuses_only_the_failures_that_it_names(checks, baseline, outcome, verdict):
    result = result_of(*checks, baseline=baseline)
    assert (result.outcome, judge([result])[0]) == (outcome, verdict)
