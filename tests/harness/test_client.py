import time
from contextlib import closing, contextmanager

import msgspec
import pytest

from conformance.client.connection import Connection
from conformance.client.doc import Doc
from conformance.client.expect import expect
from conformance.client.http import Http
from conformance.client.redaction import keep_secret, one_line
from conformance.client.target import Patience, Target
from conformance.client.transcript import Transcript
from conformance.errors import TargetDown, Unjudged, Violation
from tests.scripted import Answer, scripted

TOKEN = "0123456789abcdef-secret"


@contextmanager
def talking_to(answer, **patience):
    with scripted(answer) as server:
        target = msgspec.structs.replace(Target.at(server.url), patience=Patience(**patience))
        with closing(Connection(target)) as connection:
            yield Http(connection, Transcript()).signed("alice", TOKEN), server


@pytest.mark.parametrize(
    ("status", "headers"),
    [
        (429, {"Retry-After": "7"}),
        (403, {"Retry-After": "7"}),
        (403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1007"}),
        (429, {"Retry-After": "Thu, 01 Jan 1970 00:16:47 GMT"}),
    ],
)
def test_a_rate_limit_is_waited_out(monkeypatch, status, headers):
    pauses, answers = [], [Answer(status, {}, headers), Answer(201, {})]
    monkeypatch.setattr(time, "sleep", pauses.append)
    monkeypatch.setattr(time, "time", lambda: 1000)
    with talking_to(lambda _: answers.pop(0)) as (http, server):
        assert http.post("/x", json={"a": 1}).status == 201
    assert pauses == [7]
    assert [asked.body for asked in server.asked] == [b'{"a": 1}'] * 2


def test_a_rate_limit_beyond_our_patience_leaves_the_check_unjudged():
    with talking_to(lambda _: Answer(429, {}, {"Retry-After": "3600"})) as (http, server):
        with pytest.raises(Unjudged, match="rate limited for 3600 s"):
            http.get("/x")
    assert len(server.asked) == 1


def test_no_request_goes_to_another_origin():
    with scripted(lambda _: Answer()) as elsewhere:
        with talking_to(lambda _: Answer(307, {}, {"Location": elsewhere.url})) as (http, _):
            for path in ("/moved", elsewhere.url):
                with pytest.raises(Violation, match="a URL on"):
                    http.get(path, follow=True)
    assert elsewhere.asked == []


def test_a_cookie_never_signs_a_later_request():
    with talking_to(lambda _: Answer(200, {}, {"Set-Cookie": "who=alice"})) as (http, server):
        http.get("/x")
        http.get("/x")
    assert "Cookie" not in server.asked[1].headers


def test_a_dropped_request_is_a_violation_only_while_the_target_is_up():
    with talking_to(lambda asked: None if asked.path.endswith("x") else Answer()) as (http, _):
        with pytest.raises(Violation, match="an HTTP reply"):
            http.get("/x")
    with talking_to(lambda _: None) as (http, _), pytest.raises(TargetDown):
        http.get("/x")


def test_the_transcript_holds_no_token():
    issued = "issued-by-the-server"
    with talking_to(lambda _: Answer(201, {"token": issued, "echo": TOKEN})) as (http, _):
        http.post("/x", headers={"Authorization": "Basic YWxpY2U6c2VjcmV0"})
        http.delete(f"/x?t={issued}", json={"token": issued})
    recorded = repr(http.transcript.exchanges)
    assert "<token>" in recorded
    assert not [secret for secret in (TOKEN, issued, "YWxpY2U") if secret in recorded]


def test_cutting_text_leaves_no_start_of_a_token_and_no_control_character():
    keep_secret(TOKEN)
    assert one_line(f"\x1b[2J\n{TOKEN}", 12) == "\\u001b[2J\\n<token>"


def test_a_list_is_read_whole_from_a_server_with_smaller_pages_or_none():
    items = [{"id": n} for n in range(120)]

    def capped(asked):
        page = int(asked.path.rpartition("=")[2])
        return Answer(200, items[(page - 1) * 50 : page * 50])

    for answer in (capped, lambda _: Answer(200, items)):
        with talking_to(answer) as (http, _):
            assert http.get_all("/x") == items


@pytest.mark.parametrize(
    "read",
    [
        lambda doc: doc["absent"],
        lambda doc: doc.at("user.login"),
        lambda doc: doc.number("flag"),
        lambda doc: doc.text("user"),
        lambda doc: doc.docs("words"),
        lambda doc: doc.time("naive"),
    ],
)
def test_a_wrong_shape_is_the_backends_violation(read):
    with pytest.raises(Violation):
        read(Doc(user=None, flag=True, words=["a"], naive="2026-01-01T00:00:00"))


@pytest.mark.parametrize(
    ("demand", "arguments", "good", "bad"),
    [
        ("equals", [1], 1, 2),
        ("differs_from", [1], 2, 1),
        ("is_one_of", [1, 2], 2, 3),
        ("contains", [1, 2], [2, 1], [1]),
        ("lacks", [1, 2], [3], [2]),
        ("lacks", ["a"], "b", None),
        ("holds_exactly", [[1, 2]], [2, 1], [1, 2, 2]),
        ("satisfies", ["to be positive", lambda n: n > 0], 1, 0),
    ],
)
def test_each_demand_can_pass_and_fail(demand, arguments, good, bad):
    getattr(expect("it", good), demand)(*arguments)
    with pytest.raises(Violation, match="expected it "):
        getattr(expect("it", bad), demand)(*arguments)


def test_long_texts_are_shown_from_where_they_differ():
    with pytest.raises(Violation, match=r"from character 4,960 .*a\\r\\nb.*a\\nb"):
        expect("the body", "a" * 5000 + "\nb").equals("a" * 5000 + "\r\nb")
