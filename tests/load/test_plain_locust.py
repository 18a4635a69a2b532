"""`locust -f`, which seeds, audits and judges by itself."""

from contextlib import suppress

import httpx

from tests.commands import clawmem, execute
from tests.load.running import DIRECT, LOCUST, disguised, free_port, report_in, started, until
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


def test_the_web_ui_keeps_the_guard_and_ends_a_test_by_itself(tmp_path):
    port = free_port()
    ui = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60)

    def state():
        with suppress(httpx.ConnectError):
            return ui.get("/stats/requests").json()["state"]

    def start(**fields):
        assert ui.post("/swarm", data={"user_count": 3, "spawn_rate": 3, **fields}).json()[
            "success"
        ]

    with (
        ui,
        scripted(lambda asked: Answer(404)) as server,
        started(tmp_path, *LOCUST, "--web-port", port, "-t", 1, *SMALL) as locust,
    ):
        until(state)
        start(host=disguised(server.url), clawmem_allow_remote="true")
        until(lambda: state() == "stopped")
        assert server.asked == []

        start(host="", clawmem_workload="recall")
        until(lambda: (tmp_path / "clawmem-load-report" / "report.html").exists())
        until(lambda: state() == "stopped")
        locust.terminate()
        assert locust.wait(60) == 0

    assert report_in(tmp_path)["traffic"]["workload"] == "recall"
    assert f"web interface at http://127.0.0.1:{port}" in (tmp_path / "log").read_text()
