"""`locust -f`, which seeds, audits and judges by itself."""

import httpx

from tests.commands import clawmem, execute
from tests.load.running import (
    DIRECT,
    LOCUST,
    disguised,
    free_port,
    registered,
    report_in,
    repos_of,
    started,
    until,
    web_ui,
)
from tests.scripted import Answer, scripted

SMALL = ("--clawmem-size", 3, "--clawmem-pause", 0.2)


def test_the_command_names_the_locustfile(tmp_path):
    assert clawmem(tmp_path, "load", "--locustfile").out.strip() == LOCUST[-1]


def test_a_master_audits_the_writes_of_both_its_workers(tmp_path, backend):
    port = free_port()
    worker = (*LOCUST, "--worker", "--master-host", "127.0.0.1", "--master-port", port)
    master = (*LOCUST, "--master", "--master-bind-port", port, "--expect-workers", 2, "--headless")
    test = ("-H", backend("drops comments"), "-u", 4, "-t", 2, "--clawmem-workload", "conversation")

    with started(tmp_path, *worker) as first, started(tmp_path, *worker) as second:
        done = execute(tmp_path, *master, *test, *SMALL, env=DIRECT, timeout=180)
        first.wait(60), second.wait(60)

    report = report_in(tmp_path)
    (step,) = report["stages"]
    assert done.status == 1, done.err
    assert (step["agents"], len(step["generators"]), step["doubts"]) == (4, 2, [])
    comments = step["operations"]["conversation-comment"]["served"]
    assert report["audit"]["anomalies"]["count"] == comments >= 4


def test_headless_locust_refuses_a_host_that_is_not_loopback(tmp_path):
    with scripted(lambda asked: Answer(404)) as server:
        done = execute(tmp_path, *LOCUST, "--headless", "-H", disguised(server.url), env=DIRECT)

    assert (done.status, server.asked) == (2, [])
    assert "--clawmem-allow-remote" in done.err


def test_a_lost_worker_leaves_the_run_unjudged_and_its_writes_are_no_anomaly(tmp_path, backend):
    url, port = backend("sound"), free_port()
    tokens = registered(url, 2)
    (tmp_path / "settings.toml").write_text(f"tokens = {tokens}")
    worker = (*LOCUST, "--worker", "--master-host", "127.0.0.1", "--master-port", port)
    master = (*LOCUST, "--master", "--master-bind-port", port, "--expect-workers", 2, "--headless")
    test = ("-H", url, "-u", 2, "-t", 8, "--clawmem-workload", "store", *SMALL)

    def is_writing(token):
        return any(repo["open_issues_count"] > 3 for repo in repos_of(url, token))

    with (
        started(tmp_path, *worker) as lost,
        started(tmp_path, *worker),
        started(tmp_path, *master, *test, "--clawmem-config", "settings.toml") as leader,
    ):
        until(lambda: all(map(is_writing, tokens)))  # Each worker has one account's agent.
        lost.kill()
        assert leader.wait(120) == 2

    report = report_in(tmp_path)
    assert "1 of the workers did not report back" in report["reason"]
    assert report["audit"]["anomalies"]["count"] == 0
    assert [repo["name"] for repo in repos_of(url, tokens[0])] == ["own"]


def test_a_post_to_the_web_ui_cannot_lift_the_guard(tmp_path):
    with scripted(lambda asked: Answer(404)) as server, web_ui(tmp_path) as (url, _):
        form = {"user_count": 1, "spawn_rate": 1, "clawmem_allow_remote": "true"}
        form["host"] = disguised(server.url)

        reply = httpx.post(f"{url}/swarm", data=form, trust_env=False, timeout=60).json()

        assert (reply["success"], server.asked) == (False, [])
        assert "--clawmem-allow-remote" in reply["message"]
    assert f"web interface at {url}" in (tmp_path / "log").read_text()
