import pytest

from reference_server.services.inspector import sessions
from tests.plugin_authors.in_process import serving
from tests.server.agents import Agent, Caller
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


def test_signing_out_ends_that_session_alone_and_for_good(tmp_path):
    with serving(tmp_path) as (client, _):
        alice = Agent(client)
        left, stayed = visit(alice), visit(alice)
        client.post("/logout", headers=left.headers)
        assert (is_signed_in(left), is_signed_in(stayed)) == (False, True)
    with serving(tmp_path) as (client, _):
        left.client = stayed.client = client
        assert (is_signed_in(left), is_signed_in(stayed)) == (False, True)


@pytest.mark.parametrize(("site", "signs_in"), [("none", True), ("cross-site", False)])
def test_a_console_link_leaves_no_token_in_the_address(alice, client, site, signs_in):
    reply = client.get(f"/{alice.repo}?token={alice.token}&q=a", headers={"Sec-Fetch-Site": site})
    client.cookies.clear()
    assert reply.headers["Location"] == f"/{alice.repo}?q=a"
    assert ("Set-Cookie" in reply.headers) == signs_in
