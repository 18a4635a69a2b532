"""`clawmem-conformance load`, against sound and broken backends."""

import signal
import sys

import pytest

from loadtests.workloads import WORKLOADS
from tests.commands import COMMAND, clawmem, execute
from tests.load.backends import DELAY_MS
from tests.load.running import (
    disguised,
    impatient,
    load,
    registered,
    report_in,
    repos_of,
    started,
    until,
    written,
)
from tests.scripted import Answer, scripted


def test_the_reference_server_passes(tmp_path):
    done = load(tmp_path, "--users", 14, "--duration", 2, "--pause", 0.5)

    report = report_in(tmp_path)
    assert done.status == 0, done.out + done.err
    assert (report["format"], report["kind"], report["verdict"]) == (1, "load", "passed")
    (step,) = report["stages"]
    assert step["agents"] == 14
    assert step["total"]["failed"] == 0
    assert all(step["operations"].keys() & set(w.operations) for w in WORKLOADS.values())
    assert report["audit"]["writes"] > 6 * 3, "only the seeded writes were audited"
    assert report["audit"]["revocations"] > 0
    page = (tmp_path / "clawmem-load-report" / "report.html").read_text("utf-8")
    assert page.count("<svg") == 2 + len(step["operations"])
    assert clawmem(tmp_path, "diff", "clawmem-load-report", "clawmem-load-report").status == 0


def test_every_kind_of_dropped_write_fails(tmp_path, backend):
    url = backend("drops writes")

    done = load(tmp_path, "--target", url, "--users", 7, "--duration", 3, *impatient(tmp_path))

    assert done.status == 1
    assert "lost or doubled" in report_in(tmp_path)["reason"]
    examples = report_in(tmp_path)["audit"]["anomalies"]["examples"]
    assert all("acknowledged and is stored 0 times" in example for example in examples)
    for holding in ("issues", "closed issues", "comments", "wiki page", "commits"):
        assert any(f", {holding}" in example for example in examples), holding


def test_doubled_writes_and_leaks_fail(tmp_path, backend):
    url = backend("doubles and leaks")

    done = load(tmp_path, "--target", url, "--users", 8, "--workload", "conversation", "--seed", 1)

    audit = report_in(tmp_path)["audit"]
    assert done.status == 1
    assert "is stored 2 times" in audit["anomalies"]["examples"][0]
    assert "isolation-probe showed" in audit["leaks"]["examples"][0]


def test_a_search_that_finds_nothing_fails_however_fast(tmp_path, backend):
    options = ("--workload", "recall", "--users", 2, "--accounts", 2, *impatient(tmp_path))

    done = load(tmp_path, "--target", backend("finds nothing"), *options)

    assert done.status == 1
    assert "wrong answer" in report_in(tmp_path)["reason"]
    assert "Wrong answer: recall: the memory mark" in done.out
    assert len(report_in(tmp_path)["cleanup"]["accounts"]) == 2


def test_a_slow_backend_fails(tmp_path, backend):
    budgets = written(tmp_path, f"[operations.recall]\np95_ms = {DELAY_MS - 100}")

    options = ("--workload", "recall", "--users", 2, "--budgets", budgets)
    done = load(tmp_path, "--target", backend("slow"), *options)

    assert done.status == 1
    assert report_in(tmp_path)["reason"].startswith("p95 of recall is ")


def test_a_rate_limit_is_reported_as_that(tmp_path, backend):
    done = load(tmp_path, "--target", backend("rate limited"), "--workload", "recall", "--users", 3)

    recall = report_in(tmp_path)["stages"][0]["operations"]["recall"]
    assert done.status == 2
    assert "were rate limited" in done.out
    assert (recall["served"], recall["failed"]) == (0, 0)
    assert 0 < recall["rate_limited"] <= 3 * 2, "each agent must wait out Retry-After"


def test_a_ramp_finds_the_limit(tmp_path, backend):
    budgets = written(tmp_path, "p95_ms = 1400")

    options = ("--workload", "recall", "--users", 4, "--pause", 0)
    done = load(tmp_path, "--target", backend("crowded"), "--ramp", "--budgets", budgets, *options)

    ramp = report_in(tmp_path)["ramp"]
    assert done.status == 0, done.out
    assert (ramp["sustained"], ramp["breached"]) == (1, 2)
    assert "held is 1 agent. The step of 2 failed: p95 of recall is" in done.out


def test_two_processes_share_supplied_accounts_and_leave_nothing(tmp_path, backend):
    url = backend("sound")
    first, second = registered(url, 2)

    options = ("--processes", 2, "--users", 12, "--token", first, "--token", second)
    done = load(tmp_path, "--target", url, *options)

    report = report_in(tmp_path)
    assert done.status == 0, done.out + done.err
    assert (report["agents"], len(report["stages"][0]["generators"])) == (12, 2)
    assert report["cleanup"]["accounts"] == []
    assert [repo["name"] for repo in repos_of(url, first)] == ["own"]
    assert first not in done.out + str(report)


def test_ctrl_c_cleans_up_and_judges_nothing(tmp_path, backend):
    url = backend("sound")
    first, second = registered(url, 2)
    options = (
        "--workload",
        "store",
        "--size",
        1,
        "--users",
        2,
        "--token",
        first,
        "--token",
        second,
    )

    with started(tmp_path, COMMAND, "load", "--target", url, *options) as process:
        until(lambda: any(repo["open_issues_count"] > 1 for repo in repos_of(url, first)))
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 2

    assert report_in(tmp_path)["reason"] == "the run was interrupted"
    assert [repo["name"] for repo in repos_of(url, first)] == ["own"]


def test_a_host_that_is_not_loopback_needs_the_flag(tmp_path):
    with scripted(lambda asked: Answer(404)) as server:
        refused = load(tmp_path, "--target", disguised(server.url))
        assert (refused.status, server.asked) == (2, [])
        assert "--allow-remote" in refused.err

        allowed = load(tmp_path, "--target", disguised(server.url), "--allow-remote")
        assert allowed.status == 2
        assert "no identities" in report_in(tmp_path)["reason"]


@pytest.mark.parametrize("bound", [("--users", 0), ("--duration", 0), ("--duration", 3601)])
def test_a_run_is_bounded(tmp_path, bound):
    done = load(tmp_path, *bound)

    assert done.status == 2
    assert "not in the range" in done.err


def test_the_command_imports_nothing_heavy_for_help(tmp_path):
    script = "import sys, loadtests.cli; print(*sys.modules)"

    imported = execute(tmp_path, sys.executable, "-c", script).out.split()

    assert "loadtests.cli" in imported
    assert not {"locust", "gevent", "faker", "httpx", "jinja2"} & set(imported)
