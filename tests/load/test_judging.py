"""Budgets, verdicts and the page, on made-up figures."""

import pytest
from msgspec.structs import replace

from conformance.errors import CannotJudge
from conformance.settings import Settings
from conformance.spec.selection import Selection
from conformance.world.session import Session
from loadtests.budgets import load_budgets
from loadtests.journal import Journal, Sample
from loadtests.judging import judge_run, judge_step
from loadtests.load_test import LoadTest, refuse_remote
from loadtests.plan import Traffic
from loadtests.report.plots import plots_of_operations
from loadtests.report.publishing import html_page, publish
from tests.load.made_up import BUDGETS, audit_of, recalls, report_of, step_of
from tests.load.running import written

QUICK, SLOW = recalls([10] * 100), recalls([9_000] * 100)
ERRORS = recalls([1] * 5, "failed", "status 500")
LIMITED = recalls([1] * 50, "rate-limited")


@pytest.mark.parametrize(
    ("step", "findings", "verdict", "words"),
    [
        (step_of(QUICK), {}, "passed", "within budget"),
        (step_of(QUICK + SLOW[:1]), {}, "passed", "within budget"),
        (step_of(QUICK + SLOW[:2]), {}, "failed", "p99 of recall"),
        (step_of(QUICK + ERRORS), {}, "failed", "is 4.76%, over 1.00% (most in recall, first by"),
        (step_of(QUICK[:4]), {}, "failed", "throughput is 0.4/s"),
        (step_of([]), {}, "could-not-judge", "made no request"),
        (step_of(QUICK, cpu=0.95), {}, "could-not-judge", "saturated"),
        (step_of(SLOW, lag_ms=300), {}, "could-not-judge", "saturated"),
        (step_of(QUICK + ERRORS, cpu=1), {}, "failed", "error rate"),
        (step_of(QUICK[:4] + LIMITED), {}, "could-not-judge", "50 of 54 requests were rate"),
        (step_of(QUICK + LIMITED[:1]), {}, "passed", "within budget"),
        (step_of(SLOW + LIMITED), {}, "failed", "p95 of recall"),
        (step_of(QUICK, gaps=["a worker left"]), {}, "could-not-judge", "a worker left"),
        (step_of(QUICK), {"unread": ["a/b: 500"]}, "could-not-judge", "could not read a/b"),
        (step_of(QUICK), {"probes": 0}, "could-not-judge", "no isolation probe"),
        (step_of(QUICK, cpu=1), {"anomalies": ["x"]}, "failed", "1 write lost"),
        (step_of(QUICK), {"leaks": ["x", "x"]}, "failed", "2 leaks"),
        (step_of(QUICK, cpu=1), {"wrong_answers": ["x"]}, "failed", "1 wrong answer"),
    ],
)
def test_the_verdict(step, findings, verdict, words):
    given, reason = judge_run(step, audit_of(**findings))

    assert given == verdict
    assert words in reason


def test_a_breach_stands_although_every_worker_was_lost():
    step = judge_step(Journal(0, SLOW + ERRORS, gaps=["a worker left"]), BUDGETS)

    assert (step.verdict, len(step.breaches)) == ("failed", 3)
    assert "over budget" in html_page(report_of(step))


def test_a_wrong_answer_stands_although_the_run_was_interrupted():
    test = LoadTest(Session(Settings(), Selection(), seed=1), Traffic("recall", 1, 1), None)
    test.record(Journal(1, QUICK, wrong_answers=["recall: x"]))

    report = test.report()

    assert report.verdict == "failed"
    assert report.reason == "1 wrong answer; then the run was interrupted"


def test_the_terminal_names_each_operation_in_full(tmp_path, capsys):
    samples = [Sample("conversation-comment", 1, 12_345, "served")] * 10_000
    budgets = load_budgets(None, "conversation")

    publish(replace(report_of(step_of(samples, budgets=budgets)), budgets=budgets), tmp_path)

    assert "…" not in capsys.readouterr().out


def test_an_operation_with_a_budget_of_its_own_must_be_measured(tmp_path):
    budgets = load_budgets(written(tmp_path, "[operations.git-push]\np95_ms = 5"), "mix")

    assert step_of(QUICK, budgets=budgets).doubts == ["git-push has a budget and was never served"]


def test_a_file_overrides_the_defaults_that_it_names(tmp_path):
    file = tmp_path / "budgets.toml"
    file.write_bytes(
        b"\xef\xbb\xbfp95_ms = 50\r\nerror_rate = 0\r\n[operations.recall]\r\np95_ms = 9"
    )

    budgets, defaults = load_budgets(file, "mix"), load_budgets(None, "mix")

    assert [budgets.operations[name].p95_ms for name in ("recall", "git-push")] == [9, 50]
    assert budgets.operations["git-push"].p99_ms == defaults.operations["git-push"].p99_ms
    assert (budgets.error_rate, budgets.throughput) == (0, defaults.throughput)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("p95 = 10", "did you mean p95_ms"),
        ("[operations.recal]\np95_ms = 1", "did you mean recall"),
        ("[operations.recall]\np90_ms = 1", "p90_ms"),
        ("p95_ms = nan", "p95_ms"),
        ('p99_ms = "1s"', "p99_ms"),
        ("error_rate = 5", "error_rate"),
        ("format = 2", "format 2"),
    ],
)
def test_a_bad_budget_is_named(tmp_path, text, words):
    with pytest.raises(CannotJudge, match=words):
        load_budgets(written(tmp_path, text), "mix")


@pytest.mark.parametrize("key", ["target", "api_url", "ext_url"])
def test_the_guard_reads_every_url_that_load_goes_to(key):
    local = {"target": "http://localhost:1", "api_url": "http://[::1]:1"}
    refuse_remote(Settings(**local), "--flag")

    with pytest.raises(CannotJudge, match="--flag"):
        refuse_remote(Settings(**local | {key: "http://localhost.invalid"}), "--flag")


def test_a_breach_says_when_it_began_and_its_plot_shows_it():
    slow_from_7 = [Sample("recall", n / 10, 9_000 if n >= 70 else 10, "served") for n in range(100)]
    report = report_of(step_of([*slow_from_7, Sample("recall", 2.5, 1, "failed", "status 500")]))

    (plot,) = plots_of_operations(report, report.deciding_step)

    assert "over 3,000 ms (first by 8 s)" in report.reason
    limit, line = plot.budgets["p95"]
    assert (limit, plot.is_over_budget) == (3_000, True)
    assert [y < line for _, y in plot.series["p95"]] == [False] * 7 + [True] * 3
    assert [x for x, _ in plot.errors] == [plot.series["p95"][2][0]]


def test_the_page_stands_alone_and_keeps_a_backends_words_as_text():
    page = html_page(report_of(step_of(QUICK + recalls([1], "failed", "<script>alert(1)"))))

    assert "&lt;script&gt;alert(1)" in page
    assert not any(outside in page for outside in ("<script", "src=", "href=", "url("))
