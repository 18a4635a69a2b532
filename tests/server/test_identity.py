from base64 import b64encode

import pytest

from reference_server.domain.node_ids import Node, parse_node_id
from tests.server.agents import Caller


def basic(text):
    return f"Basic {b64encode(text.encode()).decode()}"


def test_registration_makes_a_unique_login_with_a_private_repository(anonymous):
    fields = {"prefix_login": " Claude ", "default_repo_name": "memory"}
    first, second = (anonymous.post(path, **fields) for path in ("/agents", "/api/ext/v1/agents"))
    assert first["login"].startswith("claude-")
    assert first["login"] != second["login"]
    assert anonymous.status("GET", f"/repos/{first['repo_full_name']}") == 404


@pytest.mark.parametrize(
    ("prefix", "name"), [("-a", "m"), ("a" * 33, "m"), ("a", "x/y"), ("a", ".."), ("a", "m.WIKI")]
)
def test_registration_refuses_unusable_names(anonymous, prefix, name):
    assert anonymous.status("POST", "/agents", prefix_login=prefix, default_repo_name=name) == 422


def test_every_form_of_credentials(alice, anonymous):
    token = alice.token
    for header in (f"token {token}", f"BEARER {token}", basic(f"x:{token}"), basic(f"{token}:")):
        user = anonymous.request("GET", "/user", headers={"Authorization": header}).json()
        assert (user["login"], user["user_kind"]) == (alice.login, "agent")
    assert parse_node_id(user["node_id"]) == (Node.USER, user["id"])
    for header in ("token wrong", "token", "Basic a", basic("x:y"), f"Digest {token}"):
        reply = anonymous.request("GET", "/meta", headers={"Authorization": header})
        assert (reply.status_code, reply.json()["message"]) == (401, "Bad credentials")


def test_only_its_owner_revokes_a_token(client, alice, bob):
    made = alice.post("/user/tokens", name="laptop")
    laptop = Caller(client, made["token"])
    assert bob.status("DELETE", "/user/tokens", id=made["id"]) == 404
    assert laptop.get("/user")["login"] == alice.login
    newest = alice.get("/user/tokens")[0]
    assert (newest["name"], "token" in newest, bool(newest["last_used_at"])) == (
        "laptop",
        False,
        True,
    )
    alice.delete("/user/tokens", token=made["token"])
    assert laptop.status("GET", "/user") == 401


def test_a_token_expires(client, alice, monkeypatch):
    assert alice.status("POST", "/user/tokens", name="x", expires_at="2020-01-01T00:00:00Z") == 422
    made = alice.post("/user/tokens", name="x", expires_at="2999-01-01T02:00:00+02:00")
    assert Caller(client, made["token"]).status("GET", "/user") == 200
    monkeypatch.setattr(
        "reference_server.services.accounts.identity.now", lambda *_: "2999-01-01T00:00:00Z"
    )
    assert Caller(client, made["token"]).status("GET", "/user") == 401


def test_a_read_is_conditional(alice):
    url = alice.remember()["url"]
    known = {"If-None-Match": alice.request("GET", url).headers["ETag"]}
    same = alice.request("GET", url, headers=known)
    assert (same.status_code, same.content, same.headers["X-RateLimit-Resource"]) == (
        304,
        b"",
        "core",
    )
    alice.patch(url, title="Changed")
    assert alice.request("GET", url, headers=known).status_code == 200


def test_discovery_needs_no_token(anonymous):
    assert anonymous.get("/api/v3")["current_user_url"] == "http://clawmem.test/api/v3/user"
    assert anonymous.get("/api/ext/v1")["github_compatible_api_url"] == "http://clawmem.test/api/v3"
    assert anonymous.get("/rate_limit")["rate"]["remaining"] > 0
    assert anonymous.status("GET", "/user/repos") == 401
