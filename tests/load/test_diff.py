"""`diff` on load reports: noise passes, and a real change does not."""

from math import exp
from pathlib import Path
from random import Random

import msgspec
import pytest

from conformance.errors import CannotJudge
from loadtests.comparison import changes
from loadtests.figures import percentile
from loadtests.report.model import Ramp, Report
from tests.commands import clawmem
from tests.load.made_up import recalls, report_of, step_of


def drawn(random, count, scale=1):
    return [round(scale * random.lognormvariate(3, 0.8), 2) for _ in range(count)]


def measured(seed, *, count=1_000, scale=1, extra=(), **details):
    return report_of(step_of([*recalls(drawn(Random(seed), count, scale)), *extra], **details))


def regressions(old, new):
    return [change.text.partition(":")[0] for change in changes(old, new) if change.worse]


def test_the_interval_of_a_percentile_covers_the_truth():
    random, truth = Random(1), exp(3 + 0.8 * 1.6449)

    estimates = [percentile(sorted(drawn(random, 300)), 0.95) for _ in range(300)]

    assert sum(estimate.low <= truth <= estimate.high for estimate in estimates) >= 294


@pytest.mark.parametrize("count", [5, 50, 1_000])
def test_chance_and_a_little_drift_are_no_change(count):
    for seed in range(20):
        assert changes(measured(seed, count=count), measured(-seed, count=count, scale=1.4)) == []


def test_a_real_change_has_a_direction():
    old, slower = measured(1), measured(2, scale=3)

    assert "p95 of recall, ms" in regressions(old, slower)
    assert changes(slower, old)
    assert regressions(slower, old) == []


def test_errors_throughput_and_losses_regress():
    old = measured(1)

    assert regressions(old, measured(2, extra=recalls([1] * 60, "failed"))) == ["error rate"]
    assert regressions(old, measured(2, count=400)) == ["throughput"]
    lossy = report_of(step_of([], cpu=1), anomalies=["lost"])
    assert regressions(old, lossy) == ["writes lost or doubled"]
    assert regressions(old, report_of(old.stages[0], wrong_answers=["x"])) == ["wrong answers"]


def test_ramps_are_compared_by_the_agents_sustained():
    def ramp(sustained, breached):
        return report_of(measured(1).stages[0], ramp=Ramp(640, sustained, breached, None))

    assert regressions(ramp(200, 220), ramp(160, 180)) == []
    assert regressions(ramp(200, 220), ramp(100, 110)) == ["agents sustained"]


@pytest.mark.parametrize(
    ("unlike", "words"), [({"agents": 9}, "differ"), ({"cpu": 1}, "saturated")]
)
def test_unlike_or_unsound_runs_are_not_compared(unlike, words):
    with pytest.raises(CannotJudge, match=words):
        changes(measured(1), measured(2, **unlike))


def test_the_command_exits_1_on_a_regression(tmp_path):
    for name, report in {"old": measured(1), "new": measured(2, scale=3)}.items():
        (tmp_path / name).write_bytes(msgspec.json.encode(report))

    done = clawmem(tmp_path, "diff", "old", "new")

    assert done.status == 1
    assert "p50 of recall" in done.out


def test_a_report_of_the_first_release_still_opens():
    stored = Path(__file__).with_name("first-release-report.json").read_bytes()

    report = msgspec.json.decode(stored, type=Report)

    assert (report.ramp.sustained, report.deciding_step.total.served) == (2, 5)
    assert changes(report, report) == []
