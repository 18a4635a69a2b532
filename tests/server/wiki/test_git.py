"""Pushes and races, on the real server with its several processes."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from reference_server.domain.wiki.pages import MAX_PAGE_BYTES
from tests.server.agents import Agent
from tests.server.git.program import Git
from tests.server.wiki.wikis import Wiki


@pytest.fixture
def wiki(server):
    wiki = Wiki(Agent(server.client))
    wiki.write("home", "Welcome")
    return wiki


@pytest.fixture
def work(wiki, server, tmp_path):
    url = f"{server.url}/{wiki.agent.repo}.wiki.git".replace("://", f"://x:{wiki.agent.token}@")
    return Git(tmp_path).clone(url, "work")


def test_a_rest_write_is_one_commit_by_the_caller(wiki, work):
    assert work("log", "--format=%an: %s", "master") == f"{wiki.agent.login}: Update home"
    assert work("rev-parse", "HEAD:home.md") == wiki.read("home")["sha"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("README.md", "x", "README.md cannot be a wiki page"),
        ("home/below.md", "x", "cannot both exist"),
        ("latin.md", b"caf\xe9", "not UTF-8"),
        ("nul.md", b"a\0b", "NUL"),
        pytest.param("big.md", "x" * (MAX_PAGE_BYTES + 1), "at most 4 MiB", id="big"),
    ],
)
def test_a_bad_push_is_refused_whole_and_can_be_mended(wiki, work, name, content, reason):
    refs = work("ls-remote", "origin")
    work.commit({"good.md": "Good", name: content})

    assert reason in work.refused("push", "origin", "master", "master:draft")
    assert work("ls-remote", "origin") == refs
    assert wiki.slugs() == ["home"]

    work.commit({name: None, "logo.png": b"\xff", ".github/Notes.md": "Ignored"})
    work("push")
    assert wiki.slugs() == ["good", "home"]


def test_a_symbolic_link_is_refused(work):
    (work.path / "link.md").symlink_to("home.md")
    work.commit({})
    assert "symbolic link" in work.refused("push")


@pytest.mark.parametrize(("strategy", "kept"), [("ours", "Local"), ("theirs", "Remote")])
def test_a_merge_keeps_the_history_of_both_sides(wiki, work, strategy, kept):
    wiki.write("home", "Remote", message="By REST")
    wiki.write("other")
    work.commit({"home.md": "Local"}, "By Git")
    work("pull", "--no-rebase", "--no-edit", "-X", strategy)
    work("push")

    latest = wiki.read("home", "/history")[0]["sha"]
    assert wiki.read("home")["body"] == wiki.read("home", ref=latest)["body"] == kept
    assert {"By REST", "By Git"} < set(wiki.messages("home"))
    assert wiki.messages("other") == ["Update other"]


def test_a_force_push_rewrites_history_and_deleting_master_empties_the_wiki(wiki, work):
    issue = wiki.agent.remember()["number"]
    wiki.label("home", "start")
    wiki.write("home", "A secret")
    wiki.write("lost", f"A secret about #{issue}")

    work("push", "--force")
    assert wiki.slugs() == ["home"]
    assert wiki.messages("home") == ["Update home"]
    assert wiki.labels("home") == ["start"]
    assert wiki.search("secret") == wiki.citing(issue) == []

    work("push", "origin", ":master")
    assert wiki.slugs() == []
    wiki.write("home", message="Afresh")
    assert wiki.messages("home") == ["Afresh"]


def test_of_eight_writers_from_one_sha_exactly_one_wins(wiki):
    sha = wiki.read("home")["sha"]

    def write(number):
        return wiki.agent.status("PUT", wiki.page("home"), body=str(number), sha=sha)

    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(write, range(8)))

    assert sorted(statuses) == [200] + [409] * 7
    assert wiki.read("home")["body"] == str(statuses.index(200))


def test_writers_of_different_pages_all_land(wiki, work):
    slugs = [f"page-{number:02}" for number in range(24)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(wiki.write, slugs))

    work("pull")
    work.fsck()
    assert wiki.slugs() == ["home", *slugs]
    assert work.count() == 25
