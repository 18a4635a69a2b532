"""The suite's way to put gh to any target, and gh's own way to a host with TLS."""

import os
import ssl
from contextlib import ExitStack, closing
from types import SimpleNamespace

import httpx
import msgspec
import pytest
import trustme

from conformance.client.agent import Agent
from conformance.client.connection import Connection
from conformance.client.gh import Gh, environment
from conformance.client.gh_bridge import bridged
from conformance.client.http import Http
from conformance.client.target import Target
from conformance.client.transcript import Transcript
from conformance.errors import TargetDown, Unsupported
from tests.commands import execute
from tests.interop.tools import program
from tests.scripted import Answer, relay, scripted
from tests.server.graphql.furnishing import furnish


@pytest.fixture
def world(monkeypatch):
    monkeypatch.setenv("PATH", str(program("gh").parent), prepend=os.pathsep)
    with ExitStack() as stack:
        yield SimpleNamespace(at_exit=stack)


@pytest.fixture
def over_tls(tmp_path):
    """Turn a scripted server to TLS. Gives its origin, and the file of its authority."""

    def wrap(server):
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        authority.cert_pem.write_to_path(ca_file := str(tmp_path / "ca.pem"))
        server.socket = context.wrap_socket(server.socket, server_side=True)
        return server.url.replace("http:", "https:"), ca_file

    return wrap


def actor(world, target, login="alice", token="secret-of-alice"):
    connection = world.at_exit.enter_context(closing(Connection(target)))
    return Agent(login, Http(connection, Transcript()).signed("alice", token), str)


def test_it_reaches_tls_behind_a_path_prefix(world, server, alice, over_tls):
    def strip_prefix(asked):
        if not asked.path.startswith("/memory/"):
            return Answer(404)
        asked.path = asked.path.removeprefix("/memory")
        return None

    furnish(alice)
    with relay(server.url, strip_prefix) as front:
        origin, ca_file = over_tls(front)
        target = msgspec.structs.replace(Target.at(f"{origin}/memory"), ca_file=ca_file)
        gh = Gh(world, actor(world, target, alice.login, alice.token))

        gh.run("issue", "create", "-R", alice.repo, "-t", "New", "-F", "-", stdin="Zoë").expect_ok()
        gh.run("repo", "clone", alice.repo).expect_ok()

    assert alice.get(f"{alice.path}/issues/3")["body"] == "Zoë"
    assert (gh.home / "memory" / "first.md").exists()


def test_it_pages_on_another_api_base_and_records_all_without_the_token(world):
    def answer(asked):
        if asked.path == "/v9/things?per_page=100":
            return Answer(200, [1], {"Link": f'<{api.url}/v9/things?page=2>; rel="next"'})
        return Answer(200, [2])

    with scripted(answer) as api:
        target = msgspec.structs.replace(Target.at(api.url), api_url=f"{api.url}/v9")
        alice = actor(world, target)

        assert Gh(world, alice).json("api", "--paginate", "things") == [1, 2]

    assert [it.headers["Authorization"] for it in api.asked] == [f"token {alice.token}"] * 2
    exchanges = alice.http.transcript.exchanges
    assert [(it.method, it.status) for it in exchanges] == [("GET", 200), ("GET", 200), ("gh", 0)]
    assert alice.token not in repr(exchanges)


def test_a_redirect_to_another_origin_does_not_take_the_token(world):
    with scripted(lambda _: Answer()) as other:
        with scripted(lambda _: Answer(302, {}, {"Location": f"{other.url}/user"})) as api:
            Gh(world, actor(world, Target.at(api.url))).run("api", "user")

    assert [it.headers["Authorization"] for it in other.asked] == [None]


def test_the_bridge_signs_for_nobody_and_leads_nowhere_else(world):
    with scripted(lambda _: Answer()) as api, scripted(lambda _: Answer()) as other:
        with bridged(actor(world, Target.at(api.url)).http) as bridge:
            with httpx.Client(proxy=bridge.url, trust_env=False) as neighbour:
                assert neighbour.get("http://api.github.localhost/user").status_code == 200
                assert neighbour.get(other.url).status_code == 403
                with pytest.raises(httpx.ProxyError):
                    neighbour.get(other.url.replace("http:", "https:"))

    assert [it.headers["Authorization"] for it in api.asked] == [None]
    assert other.asked == []


def test_a_target_that_is_down_is_not_a_failed_command(world):
    with scripted(lambda _: None) as api, pytest.raises(TargetDown):
        Gh(world, actor(world, Target.at(api.url))).run("api", "user")


def test_without_gh_it_is_unsupported(world, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))

    with pytest.raises(Unsupported, match="gh is not installed"):
        Gh(world, agent=None)


def test_gh_takes_the_server_behind_tls_for_an_enterprise_host(server, alice, over_tls, tmp_path):
    """There gh first asks for the server's version, and for parts of its schema."""
    furnish(alice)
    with relay(server.url) as front, scripted(lambda _: Answer(403)) as dead_end:
        origin, ca_file = over_tls(front)
        env = environment(tmp_path, alice.login, "", dead_end.url, dead_end.url) | {
            "GH_HOST": origin.removeprefix("https://"),
            "GH_ENTERPRISE_TOKEN": alice.token,
            "GH_REPO": alice.repo,
            "SSL_CERT_FILE": ca_file,
        }
        for command, expected in {
            "issue create -t Second -b Text -l topic -a @me": "/issues/3",
            "issue edit 3 --remove-assignee @me": "/issues/3",
            "issue list -l topic": "Second",
            "issue view 1": "Ask first",
            f"search issues Fridays --repo {alice.repo}": "Deploys freeze",
            "repo list": alice.repo,
            "pr edit 2 --add-label topic --add-assignee @me": "/pull/2",
            "pr view 2": "Freeze",
            "pr merge 2 --merge": "",
        }.items():
            done = execute(tmp_path, program("gh"), *command.split(), env=env)
            assert done.status == 0, f"{command}: {done.err}"
            assert expected in done.out

    assert alice.get(f"{alice.path}/pulls/2")["merged"]
    assert dead_end.asked == []
