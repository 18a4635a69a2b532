"""Every address that the APIs give out, and every link on a page, leads somewhere."""

import html
import re
from types import SimpleNamespace
from urllib.parse import urldefrag

import pytest

from tests.server.agents import Agent, Caller
from tests.server.graphql.asking import data
from tests.server.graphql.furnishing import commit, furnish
from tests.server.web.browsing import Visitor, visit

SECRET = "Deploys freeze"
URLS = """query($owner: String!, $name: String!) {
  viewer { url }
  repository(owner: $owner, name: $name) {
    url owner { url }
    labels(first: 9) { nodes { url } }
    milestones(first: 9) { nodes { url } }
    issues(first: 9) { nodes { url comments(first: 9) { nodes { url } } } }
    pullRequests(first: 9) { nodes { url reviews(first: 9) { nodes { url } } } }
  }
}"""


def values(document, keys):
    pairs = document.items() if isinstance(document, dict) else enumerate(document)
    for key, value in pairs:
        if isinstance(value, dict | list):
            yield from values(value, keys)
        elif key in keys and value:
            yield value


@pytest.fixture(scope="module")
def team(client):
    """An organization's private repository with one of everything, and the addresses of it all."""
    owner, invitee = Agent(client, "owner"), Agent(client, "invitee")
    org = owner.create_org()
    path = owner.create_repo(org)
    made = furnish(owner, path)
    sha = commit(owner, "topic", "notes/é 1%25.txt", path)
    owner.post(f"{path}/git/refs", ref="refs/heads/fix/slash", sha=sha)
    owner.remember("Odd", "See #1 and [[home]]", path, labels=["type:memory", "topic:a/b ?#%"])
    replies = [
        *vars(made).values(),
        owner.post(f"/orgs/{org}/teams", name="Équipe 1"),
        owner.put(f"{path}/collaborators/{invitee.login}", permission="read"),
        owner.put(f"{path}/wiki/pages/guides%2Fdeploy", body="Cites #1"),
        owner.put(f"{path}/wiki/pages/home", body="[Deploy](guides/deploy.md)"),
        *map(owner.get, ("/user", f"/orgs/{org}", f"{path}/issues", f"{path}/commits")),
        *(owner.get(f"{path}/{it}") for it in ("compare/main...fix/slash", "branches/fix/slash")),
        *(owner.get(f"{path}/contents/{it}", ref="fix/slash") for it in ("", "notes")),
    ]
    graph = data(owner, URLS, owner=org, name=made.repo["name"])
    urls = {*values(replies, ("html_url", "html", "permalink_url")), *values(graph, ("url",))}
    home = made.repo["html_url"]
    return SimpleNamespace(owner=owner, invitee=invitee, urls=sorted(urls), home=home, path=path)


def test_every_address_opens_and_has_its_anchor(team):
    visitor = visit(team.owner)
    kinds = {url.removeprefix(team.home).split("/")[1] for url in team.urls if url != team.home}
    assert kinds >= {
        *("issues", "pull", "labels", "milestone", "commit", "compare"),
        *("blob", "tree", "wiki", "invitations"),
    }
    for url in team.urls:
        page, anchor = urldefrag(url)
        assert f'id="{anchor or "content"}"' in visitor.source(page), url


def test_every_link_on_every_page_opens(team):
    visitor, seen = visit(team.owner), set()
    waiting = {"/", "/-/search?q=freeze"}
    while waiting:
        seen.add(url := waiting.pop())
        links = re.findall(r'(?:href|src)="(/[^"#]*)', visitor.source(url))
        waiting |= {it for it in map(html.unescape, links) if it.count("=") < 2} - seen
    assert {url.rpartition("/")[2] for url in seen} >= {"revisions", "graph", "access", "files"}


@pytest.mark.parametrize("signed_in", [True, False])
def test_to_a_stranger_a_private_page_is_like_an_absent_one(team, client, bob, signed_in):
    stranger = Visitor(client, bob.token if signed_in else None)
    name = team.home.rpartition("/")[2]
    others = ("conversations", "graph", "access", "issues/1/revisions", "issues/1/raw", "tree")
    others += ("raw/main/first.md", "compare/main...topic.diff", "commits/main", "pull/2/files")
    private = [url for url in team.urls if name in url] + [f"{team.home}/{it}" for it in others]
    for url in private:
        hidden, absent = stranger.get(url), stranger.get(url.replace(name, "absent"))
        assert (hidden.status_code, hidden.text.replace(name, "absent")) == (404, absent.text), url
    assert name not in stranger.source(team.home.rpartition("/")[0])
    assert SECRET in visit(team.owner).text("/-/search", q="deploy")
    assert name not in stranger.source("/-/search", q="deploy")


def test_an_invitee_sees_the_invitation_and_no_more(team):
    visitor = visit(team.invitee)
    assert "offers you read access" in visitor.text(f"{team.home}/invitations")
    assert visitor.get(team.home).status_code == 404


def test_anyone_may_read_a_public_repository(alice, client):
    path = alice.create_repo(private=False)
    issue = alice.remember("In the open", path=path)
    assert "In the open" in Visitor(client).text(issue["html_url"])
    assert alice.login not in Visitor(client).text(f"{path.removeprefix('/repos')}/access")


def test_a_token_in_a_header_opens_a_page_too(team):
    reply = team.owner.request("GET", f"{team.home}/compare/main...topic.diff")
    assert reply.text.startswith("diff --git")


@pytest.mark.parametrize("method", ["GET", "POST"])
@pytest.mark.parametrize(
    "url",
    [
        "/api/nothing",
        "/api/v3/wiki",
        "/api/v3/tree/main",
        "/api/ext/graph",
        "http://api.github.localhost/someone",
        "http://api.github.localhost/someone/memory/issues/1",
        "http://api.github.localhost/login",
    ],
)
def test_no_page_answers_for_the_api(client, method, url):
    reply = Caller(client).request(method, url)
    assert (reply.status_code, reply.json()["message"]) == (404, "Not Found")


def test_an_address_from_the_unprefixed_host_opens(alice):
    alice.remember("Seen from gh")
    issue = alice.get(f"http://api.github.localhost{alice.path}/issues/1")
    assert "Seen from gh" in visit(alice).text(issue["html_url"])


@pytest.mark.parametrize("query", ["page=0", "page=x", f"page={10**30}", "state=%00&label=%ff"])
def test_a_senseless_query_is_harmless(team, query):
    assert visit(team.owner).get(f"{team.home}/issues?{query}").status_code == 200


def test_a_trailing_slash_leads_to_the_same_page(team):
    visitor = visit(team.owner)
    pages = {urldefrag(url).url for url in team.urls} | {"/-/requests", "/-/search", "/login"}
    for url in pages:
        path, mark, query = url.partition("?")
        reply = visitor.get(f"{path}/{mark}{query}")
        reply = visitor.get(reply.headers["Location"]) if reply.is_redirect else reply
        assert reply.status_code == 200, url


def test_an_unknown_address_is_a_page_for_a_browser_only(client):
    def kind(path, accept):
        reply = client.get(path, headers={"Accept": accept})
        return reply.status_code, reply.headers["Content-Type"].partition(";")[0]

    assert kind("/a/b/nonsense/", "text/html") == (404, "text/html")
    assert kind("/a/b/nonsense/", "*/*") == (404, "application/json")
    assert kind("/api/v3/nonsense", "text/html") == (404, "application/json")
