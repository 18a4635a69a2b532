"""`--dialect`: agent-git-service's prefixes and rate limits."""

import time

import pytest

from tests.plugin_authors.in_process import serving
from tests.server.agents import Agent, Caller, unique

V3, EXT = "/api/v3", "/api/ext/v1"


def register(client, prefix):
    body = {"prefix_login": "a", "default_repo_name": "memory"}
    return client.post(f"{prefix}/agents", json=body)


def rate(reply):
    return [int(reply.headers[f"X-RateLimit-{name}"]) for name in ("Limit", "Used", "Remaining")]


@pytest.mark.parametrize(("dialect", "home", "other"), [("v3", V3, EXT), ("ext", EXT, V3)])
def test_extensions_answer_under_one_prefix(tmp_path, dialect, home, other):
    with serving(tmp_path, dialect=dialect) as (client, _):
        assert register(client, other).status_code == 404
        made = register(client, home).json()
        agent, repo = Caller(client, made["token"]), f"/repos/{made['repo_full_name']}"
        for method, route, body in [
            ("PUT", f"{repo}/wiki/pages/home", {"body": "Hello"}),
            ("GET", "/user/tokens", {}),
            ("POST", "/user/orgs", {"login": unique("org")}),
        ]:
            assert agent.status(method, other + route, **body) == 404
            assert agent.status(method, home + route, **body) in (200, 201)
        for route in ("/user/orgs", "/user/organization_invitations", f"{repo}/issues"):
            assert (agent.status("GET", V3 + route), agent.status("GET", EXT + route)) == (200, 404)
        assert client.get(EXT).status_code == (200 if dialect == "ext" else 404)
        presence = [agent.status("GET", f"{it}/user/presence/privacy") for it in (V3, EXT)]
        assert presence == [200 if dialect == "v3" else 404, 404]


@pytest.mark.parametrize(
    ("dialect", "path", "advice"),
    [
        ("ext", f"{V3}/agents", f"is at POST {EXT}/agents"),
        ("ext", f"{V3}/anonymous/session", f"is at POST {EXT}/agents"),
        ("ext", f"{EXT}/user/repos", f"is at POST {V3}/user/repos"),
        ("ext", f"{V3}/presence/heartbeat", "have no routes"),
        ("v3", f"{EXT}/agents", f"is at POST {V3}/agents"),
        ("v3", f"{EXT}/nonsense", "neither prefix has this route"),
    ],
)
def test_a_404_says_where_the_route_went(tmp_path, dialect, path, advice):
    with serving(tmp_path, dialect=dialect) as (client, _):
        reply = client.post(path)
    assert reply.status_code == 404
    assert reply.json()["message"].endswith(advice)


def test_the_headers_count_each_token_and_resource_apart(tmp_path):
    with serving(tmp_path, dialect="v3") as (client, _):
        alice, bob = Agent(client), Agent(client)
        assert rate(alice.request("GET", "/user")) == [5000, 1, 4999]
        assert rate(alice.request("GET", "/repos/no/such")) == [5000, 2, 4998]
        assert rate(alice.request("GET", "/search/issues?q=a")) == [300, 1, 299]
        assert rate(bob.request("GET", "/user")) == [5000, 1, 4999]
        assert rate(Caller(client, "wrong").request("GET", "/user")) == [60, 3, 57]
        told = alice.get("/rate_limit")["resources"]
        assert (told["core"]["used"], told["search"]["remaining"]) == (2, 299)


def test_an_excess_is_refused_until_the_time_it_was_told(tmp_path, monkeypatch):
    clock = [time.time()]
    monkeypatch.setattr(time, "time", lambda: clock[0])
    with serving(tmp_path, dialect="ext") as (client, _):
        assert {client.get(f"{V3}/meta").status_code for _ in range(100)} == {200}
        clock[0] += 20
        refused = client.get(f"{V3}/meta")
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "40")
        assert rate(refused) == [100, 100, 0]
        assert int(refused.headers["X-RateLimit-Reset"]) == int(clock[0]) + 40
        assert client.get(f"{V3}/rate_limit").json()["rate"]["remaining"] == 0
        unmetered = register(client, EXT)
        assert (unmetered.status_code, "X-RateLimit-Limit" in unmetered.headers) == (201, False)
        clock[0] += 39
        assert client.get(f"{V3}/meta").status_code == 429
        clock[0] += 1
        assert rate(client.get(f"{V3}/meta")) == [100, 1, 99]


def test_approving_a_device_has_its_own_small_limit(tmp_path):
    with serving(tmp_path, dialect="v3") as (client, _):
        alice = Agent(client)
        seen = [alice.status("POST", "/oauth/device/approve", user_code="0") for _ in range(6)]
        assert [status == 429 for status in seen] == [False] * 5 + [True]
