"""OAuth's device flow."""

import pytest

from tests.server.agents import Caller


def begin(client):
    return client.post("/login/device/code", data={"client_id": "x"}).json()


def poll(client, codes):
    return client.post("/login/oauth/access_token", data=codes).json()


def test_an_approved_code_gives_one_token_of_the_approver(client, alice):
    codes = begin(client)
    assert poll(client, codes)["error"] == "authorization_pending"

    assert alice.post("/oauth/device/approve", **codes) == {"status": "approved"}

    reply = client.post("/login/oauth/access_token", json=codes)
    assert reply.headers["Cache-Control"] == "no-store"
    assert Caller(client, reply.json()["access_token"]).get("/user")["login"] == alice.login
    assert poll(client, codes)["error"] == "incorrect_device_code"


def test_a_decision_is_final(client, alice, bob):
    codes = begin(client)
    alice.post("/oauth/device/reject", **codes)
    assert bob.status("POST", "/oauth/device/approve", **codes) == 409
    assert poll(client, codes)["error"] == "access_denied"


def test_an_expired_code_is_neither_approved_nor_redeemed(client, store, alice):
    approved, waiting = begin(client), begin(client)
    alice.post("/oauth/device/approve", **approved)
    with store.writing() as tx:
        tx.db.execute("UPDATE device_codes SET expires_at = '2000-01-01T00:00:00Z'")
    assert alice.status("POST", "/oauth/device/approve", **waiting) == 422
    assert poll(client, approved)["error"] == "expired_token"


@pytest.mark.parametrize("dash", ["", " ", "\u2013", " - "])
def test_a_code_is_accepted_as_people_type_it(client, alice, dash):
    codes = begin(client)
    alice.post(
        "/oauth/device/approve", user_code=f" {codes['user_code'].lower()}\n".replace("-", dash)
    )
    assert "access_token" in poll(client, codes)


def test_bad_requests_name_their_cause(client, alice):
    assert alice.status("POST", "/oauth/device/approve") == 400
    assert alice.status("POST", "/oauth/device/approve", user_code="0000-0000") == 404
    assert poll(client, {})["error"] == "incorrect_device_code"
    assert poll(client, {"grant_type": "password"})["error"] == "unsupported_grant_type"
    assert client.post("/login/oauth/access_token", data={"x": "x" * 70_000}).status_code == 413


def test_the_page_approves_and_rejects(client, alice):
    first, second = begin(client), begin(client)
    assert first["user_code"] in client.get(first["verification_uri_complete"]).text

    header = {"Authorization": f"token {alice.token}"}
    assert alice.login in client.post("/login/device", data=first, headers=header).text
    client.post("/login/device", data=second | {"token": alice.token, "reject": ""})

    assert "access_token" in poll(client, first)
    assert poll(client, second)["error"] == "access_denied"


def test_the_page_ignores_credentials_that_a_browser_sends_unasked(client, alice):
    codes = begin(client)
    assert client.post("/login/device", data=codes, auth=("x", alice.token)).status_code == 401
    assert poll(client, codes)["error"] == "authorization_pending"


def test_the_page_keeps_a_code_as_text_and_cannot_be_framed(client):
    page = client.get("/login/device", params={"user_code": '"><script>'})
    assert '"><script>' not in page.text
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
