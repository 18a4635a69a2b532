from importlib import import_module
from pkgutil import iter_modules

import pytest

from conformance.spec.catalogue import catalogue
from conformance.spec.selection import Selection
from tests import faults
from tests.doubles.bench import bench, outcomes
from tests.faults.gh import GH_FAULTS

MODULES = [found.name for found in iter_modules(faults.__path__, f"{faults.__name__}.")]
FAULTS = {
    name: module
    for module in MODULES
    if module != __name__
    for name in getattr(import_module(module), "FAULTS", ())
}


def requirement_of(fault):
    return fault.partition(":")[0]


@pytest.fixture(scope="session")
def double():
    with bench() as running:
        yield running


def test_every_must_has_a_fault():
    musts = {id for id, requirement in catalogue().items() if requirement.level == "MUST"}
    assert sorted(musts - set(map(requirement_of, [*FAULTS, *GH_FAULTS]))) == []


@pytest.mark.parametrize("fault", FAULTS)
def test_the_fault_fails_its_requirement(double, fault):
    expect_caught(double, FAULTS[fault], "FAULTS", fault)


def test_even_a_smoke_run_looks_again_at_its_end(double):
    double.become("tests.faults.laws", "FAULTS", "ISSUES-905: a body lasts five seconds")

    report = double.judge(Selection(depth="smoke", areas=("issues",)))

    assert outcomes(report)["ISSUES-905"] == "failed"


def expect_caught(double, module, table, fault):
    double.become(module, table, fault)

    result = double.result(requirement_of(fault))

    assert result.outcome == "failed", [finding.summary for finding in result.findings]
    assert double.crashes() == [], "the fault crashed, and the suite saw only that"
