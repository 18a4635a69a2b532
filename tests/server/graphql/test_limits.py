"""Queries that are wrong or too large."""

import pytest

from reference_server.protocols.graphql import limits
from reference_server.services.nodes import loaders
from tests.server.graphql.asking import ask, data, error_types, on_repo


def nested(opening, times):
    return f"{opening * times} __typename {'}' * times * opening.count('{')}"


def test_depth_is_limited(alice):
    def query(times):
        return on_repo(alice, nested('owner { repository(name: "memory") {', times))

    assert data(alice, query(11))
    assert error_types(ask(alice, query(12))) == ["MAX_DEPTH_EXCEEDED"]


def test_the_nodes_that_a_query_could_return_are_limited(alice):
    selection = nested("issues(first: $size) { nodes { repository {", 3)
    query = f"query($size: Int = 100) {on_repo(alice, selection)}"

    assert data(alice, query, size=70)
    assert error_types(ask(alice, query)) == ["MAX_NODE_LIMIT_EXCEEDED"]


def test_fragments_count_each_time_they_are_used(alice):
    doubling = (f"fragment f{n} on User {{ ...f{n + 1} ...f{n + 1} }}" for n in range(60))
    query = f"{{ viewer {{ ...f0 }} }} {' '.join(doubling)} fragment f60 on User {{ id }}"

    assert error_types(ask(alice, query)) == ["MAX_NODE_LIMIT_EXCEEDED"]


@pytest.mark.parametrize(
    ("limit", "value"),
    [("MAX_REPLY_VALUES", 100), ("MAX_REPLY_CHARACTERS", 100), ("MAX_PROCESSOR_SECONDS", -1)],
)
def test_a_running_query_stops_at_a_limit(alice, monkeypatch, limit, value):
    query = "{ __schema { types { name } } }"
    assert data(alice, query)
    monkeypatch.setattr(limits, limit, value)

    reply = ask(alice, query)

    assert (reply["data"], error_types(reply)) == (None, ["RESOURCE_LIMITS_EXCEEDED"])


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("", "Syntax Error"),
        ("{ viewer {} }", "Syntax Error"),
        ("{ viewer { favourite } }", "favourite"),
        ("query($id: ID!) { node(id: $id) { id } }", "$id"),
        ("query a { __typename } query b { __typename }", "operation name"),
        ("{ ...a } fragment a on Query { ...a }", "within itself"),
        ("subscription { viewer }", "subscription"),
        ("mutation { createRepository(input: {name: 1, homepageUrl: 1}) { __typename } }", "1"),
        pytest.param("{ a " * 3000 + "}" * 3000, "nested", id="deep"),
        pytest.param("{ " + "a " * limits.MAX_TOKENS + "}", "tokens", id="long"),
        pytest.param(" " * limits.MAX_QUERY_CHARACTERS + "{ a }", "as variables", id="wide"),
        pytest.param("{ a } " * (limits.MAX_OPERATIONS + 1), "operations", id="many"),
    ],
)
def test_a_query_that_cannot_begin_gets_errors_and_no_data(alice, query, cause):
    reply = ask(alice, query)

    assert "data" not in reply
    assert cause in reply["errors"][0]["message"]


def test_only_a_short_query_has_its_errors_located(alice):
    assert ask(alice, "\n{ a }")["errors"][0]["locations"] == [{"line": 2, "column": 3}]
    assert "locations" not in ask(alice, "\n" * 50_000 + "{ a }")["errors"][0]


def test_two_requests_cannot_share_a_name(alice, bob):
    one, other = (f'it: user(login: "{agent.login}") {{ id }}' for agent in (alice, bob))

    assert data(alice, f"{{ {one} {one} }}")
    for query in (f"{{ {one} {other} }}", "{ viewer { id id: login } }"):
        assert "alias" in ask(alice, query)["errors"][0]["message"]


def test_a_fault_of_the_server_is_not_passed_off_as_an_answer(alice, monkeypatch):
    monkeypatch.setattr(loaders, "counts", lambda *_: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        ask(alice, on_repo(alice, "issues { totalCount }"))
