import pytest

from reference_server.services.inspector import sessions
from tests.server.agents import Caller
from tests.server.web.browsing import Visitor, visit


def is_signed_in(visitor):
    return "Sign out" in visitor.source("/login")


def test_the_cookie_is_no_credential_for_the_api_or_git(alice, client):
    visitor = visit(alice)
    assert is_signed_in(visitor)
    assert alice.token not in visitor.session

    refs = f"/{alice.repo}.git/info/refs?service=git-upload-pack"
    assert visitor.get("/api/v3/user").status_code == 401
    assert visitor.get(refs).status_code == 401
    assert client.post("/api/graphql", json={}, headers=visitor.headers).status_code == 401
    assert Caller(client, visitor.session).status("GET", "/user") == 401


def test_a_session_ends_with_its_token(alice, client, monkeypatch):
    token = alice.post("/user/tokens", name="browser", expires_at="2999-01-01")
    visitor = Visitor(client, token["token"])
    with monkeypatch.context() as later:
        later.setattr(sessions, "now", lambda: "3000-01-01T00:00:00Z")
        assert not is_signed_in(visitor)
    assert is_signed_in(visitor)

    alice.delete("/user/tokens", id=token["id"])

    assert not is_signed_in(visitor)


def test_a_session_cannot_be_moved_to_another_token(alice, bob):
    visitor, other = visit(alice), visit(bob).session
    moved = f"{other.rpartition('.')[0]}.{visitor.session.rpartition('.')[2]}"
    visitor.headers["Cookie"] = visitor.headers["Cookie"].replace(visitor.session, moved)
    assert not is_signed_in(visitor)


@pytest.mark.parametrize("pasted", [" {}\n", '"{}"', "token {}", "Authorization: Bearer {}"])
def test_a_token_may_be_pasted_with_its_wrapping(alice, client, pasted):
    assert is_signed_in(Visitor(client, pasted.format(alice.token)))


def test_a_wrong_token_is_explained_and_not_repeated(client):
    reply = client.post("/login", data={"token": "mistyped-secret"})
    assert reply.status_code == 401
    assert "does not know that token" in reply.text
    assert "mistyped-secret" not in reply.text
    assert "Set-Cookie" not in reply.headers


@pytest.mark.parametrize(
    ("wanted", "given"),
    [
        ("/a/b?page=2", "/a/b?page=2"),
        ("//elsewhere.test", "/"),
        ("/\\elsewhere.test", "/"),
        ("/\t/elsewhere.test", "/"),
        ("http://elsewhere.test", "/"),
    ],
)
def test_signing_in_leads_only_to_our_own_pages(alice, client, wanted, given):
    reply = client.post("/login", data={"token": alice.token, "next": wanted})
    client.cookies.clear()
    assert reply.headers["Location"] == given


def test_a_form_from_another_site_is_refused(alice, client):
    foreign = {"Origin": "http://elsewhere.test"}
    reply = client.post("/login", data={"token": alice.token}, headers=foreign)
    assert reply.status_code == 403
    assert "Set-Cookie" not in reply.headers
