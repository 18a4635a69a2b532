"""Journals and reports with figures of a test's choosing."""

from datetime import UTC, datetime

from loadtests.budgets import load_budgets
from loadtests.journal import Effort, Journal, Sample
from loadtests.judging import judge_run, judge_step
from loadtests.plan import Traffic
from loadtests.report.model import Audit, Findings, Report

BUDGETS = load_budgets(None, "recall")
SECONDS = 10


def recalls(latencies, outcome="served", problem=""):
    return [Sample("recall", n % SECONDS, ms, outcome, problem) for n, ms in enumerate(latencies)]


def step_of(samples, *, cpu=0.2, lag_ms=1, gaps=(), budgets=BUDGETS, agents=5):
    efforts = [Effort(SECONDS, cpu, lag_ms)]
    return judge_step(Journal(agents, samples, efforts=efforts, gaps=list(gaps)), budgets)


def audit_of(*, anomalies=(), leaks=(), unread=(), wrong_answers=(), probes=5):
    findings = (Findings.of(list(found)) for found in (anomalies, leaks, unread))
    return Audit(100, probes, *findings, wrong_answers=Findings.of(list(wrong_answers)))


def report_of(step, *, ramp=None, **findings):
    audit = audit_of(**findings)
    verdict, reason = judge_run(step, audit)
    return Report(
        verdict=verdict,
        reason=reason,
        version="1",
        target=None,
        traffic=Traffic("recall", 50, 1),
        seed=1,
        started_at=datetime(2026, 1, 1, tzinfo=UTC),
        budgets=BUDGETS,
        agents=step.agents,
        ramp=ramp,
        stages=[step],
        audit=audit,
        cleanup=None,
    )
