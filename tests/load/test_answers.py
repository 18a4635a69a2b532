"""Each kind of wrong answer fails a load test, and what a valid backend may do does not."""

import pytest

from conformance.client.target import Patience
from conformance.settings import Settings
from conformance.spec.selection import Selection
from conformance.world.session import Session
from loadtests.generator import generate
from loadtests.load_test import LoadTest
from loadtests.plan import Traffic
from tests.doubles import lag


def loaded(url, workload, *, until, agents=1, patience=0.2):
    """The report of a load that is repeated, for longer, if a busy machine did too little."""
    settings = Settings(target=url, patience=Patience(lag=patience))
    session = Session(settings, Selection(), seed=1, keep=True)
    test = LoadTest(session, Traffic(workload, size=2, pause=0.1, accounts=2), None)
    with test.open() as plan:
        for seconds in (1, 4, 16):
            test.record(journal := generate(plan, agents, seconds, processes=1))
            if until(journal):
                break
        test.audit()
    return test.report()


@pytest.mark.parametrize(
    ("name", "workload", "operation", "words"),
    [
        ("finds nothing now and then", "recall", "recall", "gave 0 other hits"),
        ("finds the wrong memories", "recall", "recall", "gave 20 other hits"),
        ("finds memories without their text", "recall", "recall", "without its text"),
        ("finds no hash", "store", "dedup-search", "was not found"),
        ("indexes nothing new", "store", "search-poll", "was not found"),
        ("lists stale tasks", "tasks", "task-list", "which was just posted"),
        ("lists claimed tasks", "tasks", "task-list", "which was claimed"),
        ("finds nothing", "wiki", "wiki-search", "was not found"),
        ("serves stale pages", "wiki", "wiki-read", "which was written to it"),
        ("forgets pushes", "git", "git-clone", "not found in upstream"),
        ("clones old commits", "git", "git-clone", "a clone lacks mark"),
        ("ignores grants", "access", "access-read", "was granted access"),
    ],
)
def test_a_wrong_answer_fails(backend, name, workload, operation, words):
    report = loaded(backend(name), workload, until=lambda journal: journal.wrong_answers, agents=2)

    example = report.audit.wrong_answers.examples[0]
    assert report.verdict == "failed"
    assert example.startswith(f"{operation}: ")
    assert words in example


def test_a_reply_that_is_cut_short_is_an_error_and_no_wrong_answer(backend):
    def recalled(journal):
        return any(sample.operation == "recall" for sample in journal.samples)

    report = loaded(backend("cuts replies short"), "recall", until=recalled)

    (problem,) = report.stages[-1].operations["recall"].problems
    assert problem.startswith("a broken reply")
    assert report.audit.wrong_answers.count == 0


def test_an_edit_that_search_never_finds_fails(backend):
    report = loaded(backend("indexes no edit"), "wiki", until=lambda journal: journal.writes)

    assert report.verdict == "failed"
    assert "is not found by its edit" in report.audit.wrong_answers.examples[0]


@pytest.mark.parametrize(
    ("name", "path"),
    [("ignores revocations", "/issues/1"), ("searches after a revocation", "/search")],
)
def test_a_read_after_a_revocation_is_a_leak(backend, name, path):
    report = loaded(backend(name), "access", until=lambda journal: journal.revocations)

    example = report.audit.leaks.examples[0]
    assert report.verdict == "failed"
    assert "after the revocation was acknowledged" in example
    assert path in example


def test_a_search_may_lag_and_rank_its_own_way_and_the_lag_is_reported(backend):
    def lagged(journal):
        return max(journal.search_lags_ms, default=0) > 1000 * lag.SECONDS / 2

    report = loaded(
        backend("lags and ranks its own way"), "mix", until=lagged, agents=5, patience=2
    )

    assert report.audit.wrong_answers.examples == []
    assert report.audit.right_answers > 0
    assert report.stages[-1].search_lag.longest_ms > 1000 * lag.SECONDS / 2
