"""`/_control`: the journal, resets, the clock and snapshots, on a server with two workers."""

import json
import os
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import httpx
import jsonschema_rs
import pytest
import schemathesis

from clawmem_conformance import Server
from reference_server.storage.control import journal
from tests.plugin_authors.in_process import serving
from tests.server.agents import Agent, Caller
from tests.server.processes import SERVE

KEY = {"Authorization": "token key"}
DAY = 86_400
SEED = """format = 1
account = [{ login = "ann", token = "ann&secret" }, { login = "bo", token = "bo-1" }]
"""


@pytest.fixture(scope="module")
def clawmem_server(tmp_path_factory):
    seed = tmp_path_factory.mktemp("seed") / "seed.toml"
    seed.write_text(SEED)
    with Server("--seed-file", seed, "--fault", "418 /meta times=1") as server:
        yield server


@pytest.fixture
def server(clawmem_server):
    clawmem_server.reset()
    return clawmem_server


@pytest.fixture
def ann(server, http):
    return Caller(http, "ann&secret")


def titles(agent, repo="ann/memory"):
    return [it["title"] for it in agent.get(f"/repos/{repo}/issues", state="all")]


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_journal_has_each_request_as_it_was_sent_and_answered(server, ann, http):
    issues = "/api/v3/repos/ann/memory/issues"
    with server.faults("503 POST times=1", "drop-reply POST times=1", "drop PATCH"):
        ann.status("POST", issues, title="Refused")
        for method in ("POST", "PATCH"):
            with pytest.raises(httpx.TransportError):
                ann.request(method, issues, content=iter([b'{"title":', b'"Chunked"}']))
    ann.request("GET", f"{issues}?labels=a&labels=b&state=all")
    http.post("/api/v3/nowhere", content=b"\xff not JSON")

    entries = server.requests()

    assert [
        (it["method"], it["actor"], it["status"], it["body"], it["fault"]) for it in entries
    ] == [
        ("POST", "ann", 503, {"title": "Refused"}, "503 POST times=1"),
        ("POST", "ann", 201, {"title": "Chunked"}, "drop-reply POST times=1"),
        ("PATCH", "ann", None, {"title": "Chunked"}, "drop PATCH"),
        ("GET", "ann", 200, None, None),
        ("POST", None, 404, "\ufffd not JSON", None),
    ]
    assert (entries[1]["path"], entries[1]["reply"]["number"]) == (issues, 1)
    assert entries[3]["query"] == {"labels": ["a", "b"], "state": "all"}
    for wanted, positions in [
        ({"method": "post", "path": "/repos/*/issues"}, [0, 1]),
        ({"actor": "Ann", "after": entries[1]["id"]}, [2, 3]),
        ({"status": 404}, [4]),
        ({"fault": "drop*"}, [1, 2]),
    ]:
        assert server.requests(**wanted) == [entries[it] for it in positions]
    for name, slip in [("metod", "GET"), ("method", "GET,PUT"), ("path", "repos/*"), ("status", 4)]:
        with pytest.raises(ValueError, match=name):
            server.requests(**{name: slip})
    server.clear_requests()
    assert server.requests() == []


def test_a_request_has_its_place_from_the_moment_it_arrives(server, ann):
    with server.faults("latency=60 /user"), ThreadPoolExecutor(1) as pool:
        held = pool.submit(ann.status, "GET", "/user")
        until(lambda: server.requests(fault="latency*"))
        ann.get("/rate_limit")
        seen = [(it["path"], it["status"]) for it in server.requests()]
        server.reset()
    assert seen == [("/api/v3/user", None), ("/api/v3/rate_limit", 200)]
    assert held.result() == 503


def test_the_journal_holds_no_token_but_keeps_what_looks_like_one(server, ann, http):
    agent, boss = Agent(http), server.human()
    spare = ann.post("/user/tokens", name="spare")["token"]
    ann.delete("/user/tokens", token=spare)
    invite = Caller(http, boss.token).post("/agent-invites")["invite_token"]
    code = http.post("/login/device/code").json()["device_code"]
    http.post("/login/oauth/access_token", data={"device_code": code})
    http.post("/login", data={"token": "ann&secret"})
    http.get("/ann/memory.git/info/refs?service=git-upload-pack", auth=("x", "ann&secret"))
    Caller(http, "mistyped-one").status("GET", "/user", note="mistyped-one")
    text = f"ann&secret, bo-1, {spare}, {boss.token} and %20{agent.token}"
    page = ann.put("/repos/ann/memory/wiki/pages/home", body=text)

    entries = server.requests()

    secrets = [agent.token, boss.token, spare, invite, code, "ann&secret", "bo-1", "mistyped-one"]
    assert [it for it in secrets if it in json.dumps(entries)] == []
    assert {it["headers"].get("authorization") for it in entries} == {
        None,
        "token [hidden]",
        "Basic [hidden]",
    }
    assert entries[-1]["reply"]["sha"] == page["sha"]


def test_events_are_read_back(server, ann):
    ann.post("/clawmem/events", type="recall_success", details={"hits": 2})
    ann.post("/api/ext/v1/clawmem/events", type="session_closed")
    with server.faults("500"):
        ann.status("POST", "/clawmem/events", type="lost")
    assert server.events(actor="ann") == [
        {"type": "recall_success", "details": {"hits": 2}},
        {"type": "session_closed"},
    ]
    assert server.events(path="/api/ext/*") == [{"type": "session_closed"}]
    assert server.events(status=500) == []


def test_a_full_journal_says_how_many_it_dropped(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "JOURNAL_BYTES", 5000)
    with serving(tmp_path, control_key="key") as (client, _):
        for number in range(40):
            client.get(f"/api/v3/meta?n={number}")
        full = client.get("/_control/requests", headers=KEY)
        client.delete("/_control/requests", headers=KEY)
        cleared = client.get("/_control/requests", headers=KEY)
    dropped = int(full.headers["X-Dropped-Entries"])
    assert 0 < dropped < 40
    assert [int(it["query"]["n"]) for it in full.json()] == list(range(dropped, 40))
    assert (cleared.json(), cleared.headers["X-Dropped-Entries"]) == ([], "0")


@pytest.mark.parametrize("replace", [Server.reset, lambda it: it.restore("empty")])
def test_a_held_write_never_lands(server, ann, replace):
    server.snapshot("empty")
    with server.faults("latency=60 POST"), ThreadPoolExecutor(1) as pool:
        held = pool.submit(ann.status, "POST", "/repos/ann/memory/issues", title="Late")
        until(lambda: server.requests(fault="latency*"))
        replace(server)
    assert (held.result(), titles(ann)) == (503, [])


def test_a_write_whose_body_was_still_coming_never_lands(server, ann):
    connection = HTTPConnection(urlsplit(server.url).netloc, timeout=30)
    with closing(connection):
        connection.putrequest("POST", "/api/v3/repos/ann/memory/issues")
        connection.putheader("Authorization", f"token {ann.token}")
        connection.putheader("Content-Length", "13")
        connection.putheader("Expect", "100-continue")
        connection.endheaders()
        assert b"100 Continue" in connection.sock.recv(25, socket.MSG_WAITALL)  # It has arrived.
        server.reset()
        connection.send(b'{"title":"a"}')
        assert (connection.getresponse().status, titles(ann)) == (503, [])


def test_no_write_that_arrived_before_a_reset_outlives_it(server, ann):
    answered, is_done = {}, False

    def write(writer):
        for number in range(10_000):
            title = f"{writer}-{number}"
            answered[title] = ann.status("POST", "/repos/ann/memory/issues", title=title)
            if is_done:
                return

    with ThreadPoolExecutor(3) as pool:
        writers = [pool.submit(write, it) for it in "abc"]
        try:
            for _ in range(4):
                until(lambda: len(server.requests(status=201)) > 2)
                arrived = {it["body"]["title"] for it in server.requests(method="POST")}
                server.reset()
                assert arrived.isdisjoint(titles(ann))
        finally:
            is_done = True
    assert [it.result() for it in writers] == [None] * 3
    assert set(answered.values()) <= {201, 503}


def test_a_reset_returns_faults_and_the_clock_to_the_start(server, ann):
    assert [ann.status("GET", "/meta") for _ in "12"] == [418, 200]
    server.clock("2040-01-01")
    with server.faults("500"):
        with server.faults("502"):
            server.reset()
            assert server.requests() == []
            assert ann.status("GET", "/user") == 200
        assert [ann.status("GET", "/meta") for _ in "12"] == [418, 200]
    assert server.clock()[:4] == time.strftime("%Y", time.gmtime())


def test_the_clock_dates_writes_and_expires_tokens(server, ann, http):
    assert server.clock("2030-01-31T10:30:00+01:00", frozen=True) == "2030-01-31T09:30:00Z"
    brief = Caller(http, ann.post("/user/tokens", name="t", expires_at="2030-02-02")["token"])
    made = brief.post("/repos/ann/memory/issues", title="Old")
    assert server.clock(advance=DAY) == "2030-02-01T09:30:00Z"
    edited = brief.patch(made["url"], title="Edited")
    assert (edited["created_at"], edited["updated_at"]) == (
        "2030-01-31T09:30:00Z",
        "2030-02-01T09:30:00Z",
    )
    server.clock(advance=DAY, frozen=False)
    assert {brief.status("GET", "/user") for _ in range(6)} == {401}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"now": "yesterday"}, "must be a time like"),
        ({"now": "1969-12-31"}, "after 1 January 1970"),
        ({"advance": 1e300}, "before the year 9000"),
        ({"advance": -1}, "advance is invalid"),
    ],
)
def test_a_bad_time_is_named(clawmem_server, change, cause):
    with pytest.raises(ValueError, match=cause):
        clawmem_server.clock(**change)


def test_a_snapshot_brings_back_memories_search_git_and_the_clock(server, ann):
    def state():
        found = ann.get("/search/issues", q="ferry repo:ann/memory")["items"]
        pages = [ann.get(it["url"])["body"] for it in ann.get("/repos/ann/memory/wiki/pages")]
        return [it["title"] for it in found], pages, server.clock()

    server.clock("2030-01-01", frozen=True)
    ann.post("/repos/ann/memory/issues", title="The ferry")
    ann.put("/repos/ann/memory/wiki/pages/home", body="First")
    saved = state()
    server.snapshot("furnished")
    for spoil in (lambda: ann.patch("/repos/ann/memory/issues/1", title="Bus"), server.reset):
        spoil()
        ann.post("/repos/ann/memory/issues", title="Another ferry")
        ann.put("/repos/ann/memory/wiki/pages/later", body="Second")
        server.clock(advance=DAY)
        assert state() != saved

        server.restore("furnished")

        assert [state() for _ in range(4)] == [saved] * 4
    with pytest.raises(ValueError, match=r"No snapshot is named 'other'.*'furnished'"):
        server.restore("other")
    with pytest.raises(ValueError, match="name must be 1 to 64"):
        server.snapshot("../up")


def test_every_route_answers_as_the_openapi_document_says(tmp_path):
    bodies = {"/faults": {"faults": ["503"]}, "/faults/resume": {"former": 0}}
    with serving(tmp_path, control_key="key") as (client, _):
        Agent(client).post("/clawmem/events", type="hello")
        document = client.get("/_control/openapi.json", headers=KEY).json()
        schemathesis.openapi.from_dict(document).validate()
        assert {"/requests", "/faults", "/reset", "/clock"} <= set(document["paths"])
        for path, operations in document["paths"].items():
            for method, it in operations.items():
                url = f"/_control{path.format(name='a')}"
                reply = client.request(method, url, json=bodies.get(path), headers=KEY)
                described = it["responses"][str(reply.status_code)]["content"]["application/json"]
                schema = described["schema"] | {"components": document["components"]}
                jsonschema_rs.validate(schema, reply.json())
                if "requestBody" in it:
                    assert client.request(method, url, json=[], headers=KEY).status_code == 422


def test_a_launcher_reads_one_line_whose_account_outlives_a_reset():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [*SERVE, "--temporary", "--port", "0", "--json", "--exit-with-stdin"]
    env = os.environ | {"CLAWMEM_CONTROL_KEY": "key\r"}
    with subprocess.Popen(command, env=env, **pipes) as process:
        told = json.loads(process.stdout.readline())
        [account] = told["accounts"]
        with httpx.Client(trust_env=False, timeout=30) as client:
            assert client.post(f"{told['control_url']}/reset", headers=KEY).is_success
            caller = Caller(client, account["token"])
            assert caller.get(f"{told['api_url']}/repos/{account['repo']}/issues") == []
        assert process.communicate()[0] == b""
