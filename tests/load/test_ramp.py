"""The ramp's search and what it says, on made-up figures."""

import pytest

from conformance.settings import Settings
from conformance.spec.selection import Selection
from conformance.world.session import Session
from loadtests import load_test
from loadtests.journal import Effort, Journal, Place, Write
from loadtests.plan import Traffic
from loadtests.report.publishing import html_page
from tests.load.made_up import SECONDS, audit_of, recalls
from tests.load.running import written


@pytest.fixture
def ramp(tmp_path, monkeypatch):
    """Gives the report of a ramp to 640, where `step` says how a number of agents fares."""

    def report(step, *, budgets="", lost=()):
        def generate(agents):
            given = {"ms": 10, "requests": agents * SECONDS, "cpu": 0.2, "wrong": []} | step(agents)
            return Journal(
                agents,
                recalls([given["ms"]] * given["requests"]),
                [Write(Place("a/b", "issues"), f"of {agents}", "acknowledged")],
                wrong_answers=given["wrong"],
                efforts=[Effort(SECONDS, given["cpu"], 1)],
            )

        def audit(_world, _plan, history):
            return audit_of(anomalies=lost, wrong_answers=history.wrong_answers), set(lost)

        monkeypatch.setattr(load_test, "audit", audit)
        session = Session(Settings(), Selection(), seed=1)
        test = load_test.LoadTest(session, Traffic("recall", 1, 1), written(tmp_path, budgets))
        test._world = test._plan = None
        test.ramp(640, generate)
        test.audit()
        result = test.report()
        verdicts = {it.agents: it.verdict for it in result.stages}
        assert verdicts.get(result.ramp.sustained, "passed") == "passed"
        assert verdicts.get(result.ramp.breached, "failed") == "failed"
        return result

    return report


def slow_above(capacity):
    return lambda agents: {"ms": 4_000 if agents > capacity else 10}


@pytest.mark.parametrize("capacity", [0, 1, 7, 10, 100, 333, 639, 640, 5_000])
def test_the_ramp_brackets_the_capacity_in_few_steps(ramp, capacity):
    report = ramp(slow_above(capacity))

    tried = [step.agents for step in report.stages]
    assert min(capacity, 640) / 1.15 <= report.ramp.sustained <= capacity
    assert report.ramp.breached is None if capacity >= 640 else report.ramp.breached > capacity
    assert len(set(tried)) == len(tried) <= 10


@pytest.mark.parametrize(
    ("step", "details", "verdict", "words"),
    [
        (slow_above(80), {}, "passed", "held is 80 agents. The step of 90 failed: p95 of recall"),
        (slow_above(0), {}, "failed", "No step held. The step of 1 failed: p95 of recall"),
        (slow_above(640), {}, "passed", "held is 640 agents. --users let it try no more"),
        (
            slow_above(80),
            {"budgets": "throughput = 100"},
            "failed",
            "No step held. The step of 80 failed: throughput is 80.0/s",
        ),
        (
            lambda agents: {"requests": 100} if agents > 160 else {},
            {"budgets": "throughput = 100"},
            "passed",
            "held is 160 agents. The step of 320 failed: throughput is 10.0/s",
        ),
        (
            lambda agents: {"wrong": ["x"] * (agents > 40)},
            {},
            "failed",
            "held is 40 agents. The step of 45 failed: 1 wrong answer",
        ),
        (
            slow_above(640),
            {"lost": ["of 80"]},
            "failed",
            "held is 40 agents. The step of 80 failed: 1 write failed the audit",
        ),
        (slow_above(640), {"lost": ["seeded"]}, "failed", "No step held"),
        (
            lambda agents: {"cpu": agents / 50},
            {},
            "could-not-judge",
            "held is 40 agents. The step of 80 could not be judged: the generator was saturated",
        ),
    ],
)
def test_the_ramp_names_the_step_that_held_and_what_ended_it(ramp, step, details, verdict, words):
    report = ramp(step, **details)

    assert words in str(report.ramp)
    assert report.verdict == verdict


def test_the_page_plots_the_step_that_ended_the_ramp_too(ramp):
    page = html_page(ramp(slow_above(80)))

    held, _, ended = page.partition("90 at a time for 10 s: failed")
    assert "80 at a time for 10 s: passed" in held
    assert (held.count(">over budget<"), ended.count(">over budget<")) == (0, 1)
