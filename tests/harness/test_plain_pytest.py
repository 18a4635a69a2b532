"""`pytest --clawmem` and `run`, in someone else's project."""

import os
import sys

import pytest

from tests.commands import clawmem, execute
from tests.crowded import crowd
from tests.scripted import Answer, relay


def plain_pytest(folder, *arguments):
    return execute(folder, sys.executable, "-m", "pytest", *arguments)


def test_run_ignores_the_folder_and_pytests_environment(tmp_path):
    env = os.environ | {"PYTEST_ADDOPTS": "-k nothing", "PYTEST_PLUGINS": "absent"}
    before = set(crowd(tmp_path).iterdir())
    run = clawmem(tmp_path, "run", "--depth", "smoke", "--jobs", 2, env=env)
    assert run.status == 0, run.out + run.err
    assert list(run.outcomes.values()).count("passed") >= 20
    assert set(tmp_path.iterdir()) - before == {tmp_path / "clawmem-report"}


@pytest.mark.parametrize("jobs", [[], ["-n", "2"]], ids=["serial", "parallel"])
def test_pytest_collects_our_checks_and_not_the_projects(tmp_path, clawmem_server, jobs):
    options = ["--clawmem", "--clawmem-target", clawmem_server.url, "--clawmem-depth", "smoke"]
    run = plain_pytest(crowd(tmp_path), "-v", *options, *jobs)
    assert run.status == 0, run.out + run.err
    assert "clawmem/issues/" in run.out
    assert "check_theirs" not in run.out
    assert "conforms: " in run.out


def test_named_tests_run_beside_ours_with_their_own_fixtures(tmp_path):
    run = plain_pytest(crowd(tmp_path), "-v", "tests", "--clawmem", "-k", "theirs or ISSUES-001")
    assert run.status == 0, run.out + run.err
    assert "check_theirs PASSED" in run.out
    assert "conforms: 1 passed" in run.out


def test_pytest_exits_with_the_verdict(tmp_path, clawmem_server, closed_port):
    def judged(url, *arguments):
        quick = [
            "-pno:locust",
            "-pno:schemathesis",
            "--clawmem-area=issues",
            "--clawmem-depth=smoke",
        ]
        return plain_pytest(tmp_path, *quick, "--clawmem", "--clawmem-target", url, *arguments)

    with relay(clawmem_server.url, lambda a: a.path.endswith("/issues") and Answer(500)) as target:
        failed = judged(target.url, "-x", "-k", "ISSUES-001")
        blocked = judged(target.url, "--clawmem-requirement", "COMMENTS-001", "-k", "COMMENTS-001")
    assert (failed.status, "ISSUES-001 (MUST)" in failed.out) == (1, True)
    assert (blocked.status, "fix ISSUES-001 first" in blocked.out) == (2, True)
    assert judged(closed_port).status == 2


def test_an_unrelated_run_loads_nothing_more_of_ours_and_gets_the_server(tmp_path):
    (tmp_path / "test_plugin.py").write_text(
        "import sys\n"
        "def test_it(clawmem_server):\n"
        "    agent = clawmem_server.agent()\n"
        "    assert agent.repo == f'{agent.login}/memory' and agent.token\n"
        "    assert clawmem_server.api_url == clawmem_server.url + '/api/v3'\n"
        "    assert not {'conformance', 'scenarios', 'reference_server'} & set(sys.modules)\n"
    )
    run = plain_pytest(tmp_path)
    assert (run.status, "1 passed" in run.out) == (0, True), run.out
