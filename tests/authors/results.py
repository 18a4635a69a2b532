"""Results made to order, for the tests of what is concluded from them."""

from conformance.client.transcript import Exchange
from conformance.report.model import Finding, Result
from conformance.spec.catalogue import catalogue


def result(id, *findings, checks=1, outcome=None):
    it = catalogue()[id]
    return Result(
        id=id,
        area=it.area,
        level=it.level,
        outcome=outcome or (findings[0].outcome if findings else "passed"),
        text=it.text,
        sources=it.sources,
        checks=checks,
        seconds=0,
        findings=list(findings),
        measurements={},
        baseline_reason=None,
    )


def failed(method="GET", path="/user", status=200):
    exchanges = [Exchange("alice", method, path, status)]
    return Finding("a check", "failed", expected="a", got="b", transcript=exchanges, culprit=0)


def blocked(by):
    return Finding("a check", "blocked", blocked_by=by)
