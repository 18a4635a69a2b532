"""What a run does to someone's deployment."""

import json
import re
import signal
import stat
import subprocess
import threading

import httpx
import pytest

from tests.commands import COMMAND, clawmem
from tests.scripted import Answer, relay


def repositories(server, token):
    headers = {"Authorization": f"token {token}"}
    reply = httpx.get(f"{server.api_url}/user/repos", headers=headers, trust_env=False)
    return [repo["full_name"] for repo in reply.json()]


def supplied(server):
    agents = [server.agent() for _ in range(6)]
    return agents, [word for agent in agents for word in ("--token", agent.token)]


def count(target, method, ending):
    return sum(asked.method == method and asked.path.endswith(ending) for asked in target.asked)


def test_many_jobs_share_few_accounts_and_leave_only_those(tmp_path, clawmem_server):
    areas = ["--area", "identity", "--area", "orgs", "--area", "repos"]
    with relay(clawmem_server.url) as target:
        run = clawmem(tmp_path, "run", "--target", target.url, "--jobs", 3, *areas)

    assert run.status == 0, run.out
    cleanup = run.report["cleanup"]
    assert 6 <= len(cleanup["accounts"]) <= 10
    assert len(cleanup["orgs"] + cleanup["left"]) <= 8
    assert all(re.fullmatch("/orgs/[^/]+", path) for path in cleanup["left"])
    assert cleanup["problems"] == []
    listers = {a.headers["Authorization"] for a in target.asked if "/user/repos?" in a.path} - {
        None
    }
    assert len(listers) >= 6
    assert [name for by in listers for name in repositories(clawmem_server, by.split()[-1])] == []


def test_supplied_accounts_keep_what_they_had(tmp_path, clawmem_server):
    agents, tokens = supplied(clawmem_server)
    run = clawmem(tmp_path, "run", "--target", clawmem_server.url, "--area", "repos", *tokens)

    assert run.status == 0, run.out
    assert run.report["cleanup"]["removed"] > 10
    for agent in agents:
        assert repositories(clawmem_server, agent.token) == [agent.repo]


def test_a_lying_reply_cannot_aim_the_clean_up_at_other_data(tmp_path, clawmem_server):
    agent = clawmem_server.agent()

    def claim_the_users_own(asked):
        if asked.method == "POST" and asked.path.endswith("/user/repos"):
            name = json.loads(asked.body)["name"]
            return Answer(201, {"id": 1, "full_name": f"{agent.repo}?/{name}"})
        return None

    with relay(clawmem_server.url, claim_the_users_own) as target:
        options = ["--token", agent.token, "--requirement", "ISSUES-001"]
        clawmem(tmp_path, "run", "--target", target.url, *options)
    assert count(target, "POST", "/user/repos") > 0
    assert repositories(clawmem_server, agent.token) == [agent.repo]


def test_keep_removes_nothing(tmp_path, clawmem_server):
    agent = clawmem_server.agent()
    options = ["--token", agent.token, "--requirement", "ISSUES-001", "--keep"]
    assert clawmem(tmp_path, "run", "--target", clawmem_server.url, *options).status == 0
    assert len(repositories(clawmem_server, agent.token)) > 1


def test_a_failed_clean_up_is_reported_apart_from_the_verdict(tmp_path, clawmem_server):
    with relay(clawmem_server.url, lambda a: a.method == "DELETE" and Answer(403, {})) as target:
        run = clawmem(tmp_path, "run", "--target", target.url, "--requirement", "ISSUES-001")
    assert run.status == 0
    assert len(run.report["cleanup"]["left"]) > 6
    assert "Could not remove /repos/" in run.out


def test_a_list_that_fails_does_not_stop_the_clean_up(tmp_path, clawmem_server):
    def lacks_the_list(asked):
        return asked.method == "GET" and "/teams?" in asked.path and Answer(404, {})

    with relay(clawmem_server.url, lacks_the_list) as target:
        run = clawmem(tmp_path, "run", "--target", target.url, "--requirement", "ORGS-003")

    [problem] = run.report["cleanup"]["problems"]
    assert "/teams" in problem
    assert count(target, "DELETE", "-memory") == len(run.report["cleanup"]["accounts"])


@pytest.mark.parametrize(("stop", "jobs"), [(signal.SIGINT, 1), (signal.SIGTERM, 2)])
def test_an_interrupted_run_cleans_up_and_does_not_pass(tmp_path, clawmem_server, stop, jobs):
    agents, tokens = supplied(clawmem_server)
    under_way = threading.Event()

    def watch(asked):
        if asked.path.endswith("/issues"):
            under_way.set()

    with relay(clawmem_server.url, watch) as target:
        options = ["--target", target.url, "--area", "issues", "--jobs", str(jobs), *tokens]
        with subprocess.Popen(
            [COMMAND, "run", *options], cwd=tmp_path, stdout=subprocess.PIPE
        ) as run:
            assert under_way.wait(120)
            run.send_signal(stop)
            out, _ = run.communicate(timeout=120)

    assert run.returncode == 2
    assert b"the run was interrupted" in out
    assert repositories(clawmem_server, agents[0].token) == [agents[0].repo]


def test_saved_identities_spare_the_next_run_from_creating_any(tmp_path, clawmem_server):
    (tmp_path / "s.toml").write_text('identities_file = "saved.json"')
    options = ["run", "--config", "s.toml", "--requirement", "ORGS-004", "--target"]
    with relay(clawmem_server.url) as target:
        runs, created = [], []
        for _ in range(2):
            runs.append(clawmem(tmp_path, *options, target.url))
            created.append((count(target, "POST", "/agents"), count(target, "POST", "/user/orgs")))

    assert [run.status for run in runs] == [0, 0]
    assert created == [(6, 2), (6, 2)]
    assert stat.S_IMODE((tmp_path / "saved.json").stat().st_mode) == 0o600
    elsewhere = clawmem(tmp_path, *options, clawmem_server.url)
    assert (elsewhere.status, "which is not this target" in elsewhere.err) == (2, True)
