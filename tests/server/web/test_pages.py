import re

import pytest

from reference_server.protocols.web.formats import turns
from reference_server.seeding import plugin_formats
from reference_server.seeding.file import Conversation
from tests.server.web.browsing import visit
from tests.server.web.conversations import ANSWERED, ASKED, COMMENTS


def titles(source):
    return re.findall(r'class="title"[^>]*>([^<]*)', source)


def test_memories_are_narrowed_by_kind_topic_and_state(alice):
    for title, kind, topic in ("A", "lesson", "db"), ("B", "lesson", "ci"), ("C", "skill", "db"):
        alice.remember(title, labels=["type:memory", f"kind:{kind}", f"topic:{topic}"])
    alice.remember("No memory", labels=["kind:lesson"])
    alice.patch(f"{alice.path}/issues/2", state="closed")
    visitor, home = visit(alice), f"/{alice.repo}"

    assert titles(visitor.source(home)) == ["C", "A"]
    assert titles(visitor.source(home, state="closed")) == ["B"]
    assert titles(visitor.source(home, label=["kind:lesson", "topic:db"], state="all")) == ["A"]
    assert "Active 2 Forgotten 1 All 3 Kind lesson 1 skill 1 Topic db 2" in visitor.text(home)


def test_revisions_show_what_changed(alice):
    issue = alice.remember("Freeze", "No deploys on Friday evenings", labels=["kind:lesson"])
    alice.patch(issue["url"], body="No deploys on Monday evenings")
    comment = alice.post(issue["comments_url"], body="Withdrawn")
    alice.delete(comment["url"])
    alice.patch(issue["url"], state="closed")

    source = visit(alice).source(f"{issue['html_url']}/revisions")

    own, _, of_the_comment = source.partition("'s comment of")
    assert re.findall(r"<pre>(.*?)</pre>", of_the_comment) == ["<del>Withdrawn</del>"]
    assert re.findall(r"<pre>(.*?)</pre>", own)[:3] == [
        "<del>open</del><ins>closed</ins>",
        "<ins>completed</ins>",
        "No deploys on <del>Friday</del><ins>Monday</ins> evenings",
    ]


def test_a_wiki_page_has_backlinks_and_earlier_versions(alice):
    pages, visitor = f"{alice.path}/wiki/pages", visit(alice)
    alice.put(f"{pages}/deploy", body="First draft")
    page = alice.put(f"{pages}/deploy", body="Second draft")
    alice.put(f"{pages}/home", body="Start with [[Deploy]] today")

    assert "Backlinks home Start with [[Deploy]] today" in visitor.text(page["html_url"])
    oldest = re.findall(r'href="([^"]*\?ref=\w+)"', visitor.source(page["html_url"]))[-1]
    assert "First draft" in visitor.text(oldest)


def test_the_graph_has_only_links_whose_both_ends_can_be_read(alice, bob):
    private = alice.create_repo()
    hidden = private.removeprefix("/repos/")
    alice.remember("Old")
    alice.remember("Hidden plan", f"{alice.repo}#1", private)
    alice.remember("New", f"Supersedes #1, says {hidden}#1")
    alice.patch(f"{alice.path}/issues/1", body="superseded-by: #2")
    alice.put(f"{alice.path}/wiki/pages/home", body="See #2")
    alice.share(bob, "read")

    def arrows(agent, page="graph"):
        source = visit(agent).source(f"/{alice.repo}/{page}")
        return set(re.findall(r"<title>([^<]*) mentions ([^<]*)", source))

    shared = {("#2", "#1"), ("#1", "#2"), ("wiki", "#2")}
    assert arrows(bob) == shared
    assert arrows(bob, "issues/1") == shared - {("wiki", "#2")}
    assert arrows(alice) == shared | {("#2", f"#1 in {hidden}"), (f"#1 in {hidden}", "#1")}


def test_access_names_each_grant_that_the_viewer_may_know_of(alice, bob, carol):
    org = alice.create_org(bob, default_repository_permission="read")
    path = alice.create_repo(org)
    page = f"{path.removeprefix('/repos')}/access"
    alice.post(f"/orgs/{org}/teams", name="Night shift", privacy="secret")
    alice.put(f"/orgs/{org}/teams/night-shift/memberships/{bob.login}")
    alice.put(f"/orgs/{org}/teams/night-shift{path}", permission="write")
    alice.share(carol, "read", path)

    to_the_owner = visit(alice).text(page)
    assert f"{alice.login} admin Admin as an owner of the organization" in to_the_owner
    assert f"{carol.login} read Read by a direct grant" in to_the_owner
    assert (
        f"{bob.login} write Write through the team Night shift Read by the organization's default"
    ) in to_the_owner
    assert bob.login not in visit(carol).text(page)

    alice.share(carol, "write", path)
    to_an_outsider = visit(carol).text(page)
    assert f"{bob.login} write Write by a grant that you may not see" in to_an_outsider
    assert not re.search("Night shift|organization", to_an_outsider)


def test_a_search_is_explained_as_the_api_ranks_it(alice):
    for title in ("Deploys freeze", "Deploys are slow", "Unrelated"):
        alice.remember(title, labels=["type:memory"])
    query = f"when do deploys freeze repo:{alice.repo} label:type:memory state:open"
    hits, visitor = alice.get("/search/issues", q=query, debug="true")["items"], visit(alice)

    assert titles(visitor.source("/-/search", q=query)) == ["Deploys freeze", "Deploys are slow"]
    text = visitor.text("/-/search", q=query)
    assert "state is open label is type:memory Text when do deploys freeze" in text
    for hit in hits:
        assert f"score {round(hit['score'], 3)}" in text
        assert f"matched terms {', '.join(hit['debug']['matched_terms'])}" in text
    assert "may not read it" in visitor.text("/-/search", q="deploys repo:nobody/memory")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("plugin", ["claude-code", "hermes"])
def test_turns_are_found_whatever_ends_a_line(plugin, newline):
    comments = (it.replace("\n", newline) for it in COMMENTS[plugin])
    found = [(who, said.replace(newline, "\n")) for it in comments for who, said in turns(it)]
    assert found == [("user", ASKED), ("assistant", ANSWERED)]


@pytest.mark.parametrize("client", ["mcp", "hermes", "openclaw"])
def test_a_seeded_conversation_reads_back(client):
    entry = Conversation(by="ann", session="s", messages=[ASKED, ANSWERED])
    comments = plugin_formats.conversation(client, entry).comments
    assert [turn for it in comments for turn in turns(it)] == [
        ("user", ASKED),
        ("assistant", ANSWERED),
    ]
