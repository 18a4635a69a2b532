"""Whatever a backend does, a request ends, and so does the run."""

import gzip
import time
import tracemalloc
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import pytest

from conformance.client.agent import Agent
from conformance.client.events import listening
from conformance.client.git import Git
from conformance.client.things import Repo
from conformance.client.transport import MAX_REPLY_BYTES
from conformance.errors import QuotaSpent, TargetDown, Unjudged
from tests.harness.talking import babbling, line_to, talking_to
from tests.scripted import Answer

SECONDARY = {"message": "You have exceeded a secondary rate limit. Please wait a few minutes."}
SPENT = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1007"}


def for_ever(start, again):
    def pieces():
        yield start
        while True:
            time.sleep(0.01)
            yield again

    return pieces


ENDLESS = {
    "headers": for_ever(b"HTTP/1.1 200 OK\r\nX-Slow: ", b"a"),
    "102": for_ever(b"", b"HTTP/1.1 102 Processing\r\n\r\n"),
    "body": for_ever(b"HTTP/1.1 500 Oh\r\nTransfer-Encoding: chunked\r\n\r\n", b"1\r\na\r\n"),
}


@pytest.fixture
def pauses(monkeypatch):
    """A clock that starts at 1000 and moves only by sleeping."""
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    monkeypatch.setattr(time, "time", lambda: 1000 + sum(slept))
    return slept


@pytest.mark.parametrize("kind", ENDLESS)
def test_a_reply_that_never_ends_is_given_up(kind):
    with babbling(ENDLESS[kind]) as url, line_to(url, reply=0.3) as http, ExitStack() as stack:
        with pytest.raises(Unjudged, match="timed out"):
            http.get("/user")
        with pytest.raises(Unjudged, match="timed out"):
            stack.enter_context(listening(http, "/issues/1/typing"))
        git = Git(SimpleNamespace(at_exit=stack), Agent("alice", http, str))
        with pytest.raises(Unjudged, match="did not end"):
            git.try_ls_remote(Repo("alice", "notes", 1))


def test_an_interim_reply_is_passed_over():
    whole = b"HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}"
    with babbling(lambda: [whole]) as url, line_to(url) as http:
        assert http.get("/user").doc() == {}


def test_a_silent_route_is_left_alone_and_a_silent_backend_ends_the_run(monkeypatch):
    with babbling(ENDLESS["102"]) as url, line_to(url, reply=0.02) as http:
        monkeypatch.setattr(http.connection, "stop_if_down", lambda: None)
        for number in range(10):
            with suppress(Unjudged):
                http.get(f"/repos/a/b/issues/{number}")
        assert http.connection.quotas.take_counts().total() == 3
        for number in range(17):
            with suppress(Unjudged):
                http.get(f"/route-{number}")
        with pytest.raises(TargetDown, match="20 requests unanswered"):
            http.get("/user")


def test_a_reply_is_limited_by_its_decoded_size():
    member = gzip.compress(bytes(4 * MAX_REPLY_BYTES), compresslevel=1)
    headers = {"Content-Encoding": "gzip, gzip"}
    bodies = [gzip.compress(member), gzip.compress(gzip.compress(b"[1]"))]
    with talking_to(lambda _: Answer(200, bodies.pop(), headers)) as (http, _):
        assert http.get("/user").json() == [1]
        tracemalloc.start()
        with pytest.raises(Unjudged, match="more than 32 MiB"):
            http.get("/user")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 3 * MAX_REPLY_BYTES


@pytest.mark.parametrize(
    ("limit", "pause"),
    [
        (Answer(429, {}, {"Retry-After": "7"}), 7),
        (Answer(403, {}, {"Retry-After": "7"}), 7),
        (Answer(403, {}, SPENT), 7),
        (Answer(429, {}, {"Retry-After": "Thu, 01 Jan 1970 00:16:47 GMT"}), 7),
        (Answer(200, {"errors": [{"type": "RATE_LIMITED"}]}, SPENT), 7),
        (Answer(403, SECONDARY), 1),
    ],
)
def test_a_rate_limit_is_waited_out(pauses, limit, pause):
    answers = [limit, Answer(201, {})]
    with talking_to(lambda _: answers.pop(0)) as (http, server):
        assert http.post("/x", json={"a": 1}).status == 201
    assert pauses == [pause]
    assert [asked.body for asked in server.asked] == [b'{"a": 1}'] * 2


def test_a_plain_refusal_is_no_rate_limit(pauses):
    with talking_to(lambda _: Answer(403, {"message": "Needs write access"})) as (http, _):
        assert (http.get("/x").status, pauses) == (403, [])


@pytest.mark.parametrize("limit", [Answer(429, {}, {"Retry-After": "7"}), Answer(403, SECONDARY)])
def test_a_limit_that_never_ends_costs_one_patience_for_all_callers(pauses, limit):
    with talking_to(lambda _: limit) as (http, _):
        for caller in range(20):
            with pytest.raises(QuotaSpent):
                http.signed("someone", f"token-{caller}").get("/x")
    assert 60 < sum(pauses) <= 120


def test_limits_that_end_are_waited_out_however_often(pauses):
    answers = [Answer(429, {}, {"Retry-After": "60"}), Answer(200, {})] * 5
    with talking_to(lambda _: answers.pop(0)) as (http, _):
        assert [http.get("/x").status for _ in range(5)] == [200] * 5
    assert sum(pauses) == 300


def test_a_caller_who_is_told_to_stay_away_does_and_the_others_go_on(pauses):
    def limiting(asked):
        is_alice = "secret" in asked.headers["Authorization"] and "search" not in asked.path
        return Answer(429, {}, {"Retry-After": "3600"}) if is_alice else Answer()

    with talking_to(limiting) as (http, server):
        for _ in range(3):
            with pytest.raises(QuotaSpent, match="rate limited for 3600 s"):
                http.get("/x")
        assert (len(server.asked), pauses) == (1, [])
        assert http.get("/search/issues").ok
        assert http.signed("bob", "another-token").get("/x").ok
