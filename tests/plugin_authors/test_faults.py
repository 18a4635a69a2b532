"""Faults on demand."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import httpx
import pytest

from reference_server.app import create_app
from reference_server.domain.errors import CannotStart
from reference_server.options import Options
from tests.plugin_authors.in_process import serving
from tests.server.agents import Agent, Caller


def statuses(agent, count):
    return [agent.status("GET", "/user") for _ in range(count)]


def test_a_fault_strikes_its_route_alone_and_only_within_its_block(clawmem_server, alice):
    issues = f"{alice.path}/issues"
    with clawmem_server.faults("503 post /repos/*/issues", "429=7 /api/v3/search/*"):
        assert alice.status("POST", issues, title="Lost") == 503
        assert alice.get(issues) == []
        limited = alice.request("GET", "/search/issues?q=a")
        assert (limited.status_code, limited.headers["Retry-After"]) == (429, "7")
        with clawmem_server.faults("500"):
            assert alice.status("GET", issues) == 500
            assert alice.client.get("/readyz").is_success
            assert clawmem_server.agent().token
        assert alice.status("POST", issues, title="Lost") == 503
    assert alice.remember()["number"] == 1


def test_times_is_exact_across_workers(clawmem_server, alice):
    with clawmem_server.faults("502 times=11"), ThreadPoolExecutor(8) as pool:
        seen = list(pool.map(lambda _: alice.status("GET", "/user"), range(40)))
    assert sorted(seen) == [200] * 29 + [502] * 11


def test_after_spares_the_first_and_each_fault_counts_its_strikes(clawmem_server, alice):
    with clawmem_server.faults("401 GET /user after=2 times=2", "403=9 after=3", "418 /elsewhere"):
        assert statuses(alice, 6) == [200, 200, 401, 401, 200, 403]
        assert alice.request("GET", "/user").headers["Retry-After"] == "9"
        assert clawmem_server.strikes() == [2, 2, 0]


@pytest.mark.parametrize(("fault", "status"), [("html", 502), ("html=200", 200), ("html=413", 413)])
def test_a_proxys_page_stands_in_for_the_server(clawmem_server, alice, fault, status):
    with clawmem_server.faults(fault):
        reply = alice.request("POST", f"{alice.path}/issues", json={"title": "Lost"})
    assert (reply.status_code, reply.text[:6]) == (status, "<html>")
    assert reply.headers["Content-Type"].startswith("text/html")
    assert alice.get(f"{alice.path}/issues") == []


def test_a_cut_body_ends_early_after_the_write(clawmem_server, alice):
    with clawmem_server.faults("cut"):
        with pytest.raises(httpx.RemoteProtocolError, match="without sending complete message"):
            alice.remember()
        with pytest.raises(httpx.TransportError):
            alice.request("PUT", f"{alice.path}/issues/1/lock")  # A 204 has no body to cut.
    assert alice.get(f"{alice.path}/issues/1")["locked"]


def test_a_malformed_body_arrives_whole_and_is_no_json(clawmem_server, alice):
    issues = f"{alice.path}/issues"
    with clawmem_server.faults("malformed"):
        replies = [
            alice.request("GET", issues),
            alice.request("POST", issues, json={"title": "Kept"}),
            alice.request("PUT", f"{issues}/1/lock"),
        ]
    assert [it.status_code for it in replies] == [200, 201, 200]
    for reply in replies:
        with pytest.raises(json.JSONDecodeError):
            reply.json()
    assert alice.get(f"{issues}/1")["title"] == "Kept"


def test_a_slow_body_follows_its_headers_and_is_whole(clawmem_server, http):
    whole = http.get("/api/v3/meta").content
    with clawmem_server.faults("slow=0.3"):
        began = time.monotonic()
        assert http.get("/api/v3/meta").content == whole
        assert time.monotonic() - began >= 0.3
    with clawmem_server.faults("slow=60"), http.stream("GET", "/api/v3/meta") as reply:
        first = next(reply.iter_raw())
        assert whole.startswith(first)
        assert first != whole


def test_a_seed_repeats_which_requests_fail(clawmem_server, alice):
    def pattern(seed):
        with clawmem_server.faults("500 chance=0.3", seed=seed):
            return statuses(alice, 30)

    first = pattern(1)
    assert first == pattern(1) != pattern(2)
    assert 3 <= first.count(500) <= 15


@pytest.mark.parametrize(("fault", "stored"), [("drop", 0), ("drop-reply", 1)])
def test_a_connection_drops_before_or_after_the_write(clawmem_server, alice, fault, stored):
    with clawmem_server.faults(f"{fault} POST"):
        with pytest.raises(httpx.TransportError, match=r"disconnected|reset"):
            alice.remember()
    assert len(alice.get(f"{alice.path}/issues")) == stored


def test_a_refused_body_does_not_spoil_a_kept_connection(clawmem_server, alice):
    with httpx.Client(base_url=clawmem_server.url, trust_env=False, verify=False) as kept:
        caller, issues = Caller(kept, alice.token), f"{alice.path}/issues"
        with clawmem_server.faults("503 times=1"):
            sent = [caller.status("POST", issues, title="t", body="x" * 20_000) for _ in "12"]
    assert sent == [503, 201]


def test_latency_outlasts_an_impatient_client(clawmem_server, alice):
    with clawmem_server.faults("latency=0.3 /user"):
        with pytest.raises(httpx.ReadTimeout):
            alice.request("GET", "/user", timeout=httpx.Timeout(30, read=0.1))
        assert alice.get("/user")["login"] == alice.login


def test_lagging_search_misses_new_writes_but_not_a_hash(tmp_path, monkeypatch):
    def hits(text):
        return alice.get("/search/issues", q=f"{text} repo:{alice.repo}")["total_count"]

    def pages():
        return len(alice.get(f"{alice.path}/wiki/search", q="ferry")["results"])

    with serving(tmp_path, faults=("lag=60",)) as (client, _):
        alice, digest = Agent(client), sha256(b"ferry").hexdigest()
        alice.remember("The ferry", f"memory_hash: {digest}")
        alice.put(f"{alice.path}/wiki/pages/home", body="The ferry")
        assert (hits("ferry"), pages(), hits(f'"{digest}"'), hits(digest)) == (0, 0, 1, 1)
        assert len(alice.get(f"{alice.path}/issues")) == 1
        later = time.time() + 62
        monkeypatch.setattr(time, "time", lambda: later)
        assert (hits("ferry"), pages()) == (1, 1)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("", "must begin with"),
        ("302", "must begin with"),
        ("html=302", "must be 200, or from 400"),
        ("slow", "slow must be a plain number"),
        ("500 after=-1", "whole number, from 0"),
        ("latency", "latency must be a plain number"),
        ("latency=200ms", "latency must be a plain number"),
        ("latency=61", "from 0 to 60"),
        ("500 chance=20%", "from 0 to 1"),
        ("500 times=0", "whole number"),
        ("500 issues", "'issues' is not a method"),
        ("500 /a /b", "path is given twice"),
        ("500 /search/issues?q=a", "without its query"),
    ],
)
def test_a_bad_fault_is_named_and_none_is_set(clawmem_server, alice, fault, cause):
    with pytest.raises(ValueError, match=cause), clawmem_server.faults("500", fault):
        pass
    assert statuses(alice, 1) == [200]


def test_a_bad_fault_stops_the_start_before_any_data_is_touched(tmp_path):
    with pytest.raises(CannotStart, match="the fault 'slow'"):
        create_app(tmp_path, Options(faults=("slow",)))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("faults", [(), ("500 /elsewhere",)])
def test_nobody_controls_a_plain_server(tmp_path, faults):
    app = create_app(tmp_path, Options(faults=faults))
    assert not [rule for rule in app.url_map.iter_rules() if "_control" in rule.rule]
    app.extensions["store"].close()


def test_only_its_starter_controls_an_embedded_server(http, alice):
    for headers in ({}, {"Authorization": f"token {alice.token}"}):
        assert http.post("/_control/reset", headers=headers).status_code == 404
        assert http.get("/_control/reset", headers=headers).status_code == 404
        assert http.get("/_control/requests", headers=headers).status_code == 404
    assert statuses(alice, 1) == [200]
