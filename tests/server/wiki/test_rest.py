import pytest

from reference_server.domain.wiki.pages import MAX_PAGE_BYTES
from reference_server.services.wiki import index
from reference_server.storage.wiki.revisions import WikiRevisions
from tests.server.wiki.wikis import Wiki


@pytest.fixture
def wiki(alice):
    return Wiki(alice)


def test_a_crash_between_git_and_the_index_heals_on_the_next_read(wiki, alice, monkeypatch):
    issue = alice.remember()["number"]
    wiki.write("old", f"Kestrels, see #{issue}")
    wiki.write("home", "[[old]]")
    wiki.label("old", "birds")

    def crash(*_):
        raise SystemError

    with monkeypatch.context() as patch:
        patch.setattr(WikiRevisions, "set_head", crash)
        with pytest.raises(SystemError):
            wiki.move("old", "new")

    assert wiki.slugs() == ["home", "new"]
    assert wiki.read("home")["body"] == "[[new]]"
    assert wiki.labels("new") == ["birds"]
    assert wiki.messages("new") == ["Move old to new", "Update old"]
    assert wiki.search("kestrel") == wiki.citing(issue) == ["new"]


def test_a_write_after_a_crash_is_judged_against_git(wiki, alice, monkeypatch):
    sha = wiki.write("page", "First")["sha"]
    with monkeypatch.context() as patch:
        patch.setattr(index, "catch_up", lambda *_: None)
        wiki.write("page", "Only in Git")

    reply = alice.request("PUT", wiki.page("page"), json={"body": "Late", "sha": sha})

    assert reply.status_code == 409
    assert reply.json()["current_page"]["body"] == "Only in Git"


@pytest.mark.parametrize(
    "slug", ["../x", "a/../b", "/a", "a/", "a//b", ".git/config", "a\\b", "a\0", "a\n", "A", "é"]
)
def test_path_tricks_are_refused(wiki, alice, slug):
    sha = wiki.write("page")["sha"]
    assert alice.status("PUT", wiki.page(slug), body="x") == 422
    assert alice.status("GET", wiki.page(slug)) == 404
    assert alice.status("POST", f"{wiki.page('page')}/move", new_slug=slug, if_match=sha) == 422
    assert wiki.slugs() == ["page"]


@pytest.mark.parametrize(
    ("method", "path", "fields", "status"),
    [
        ("PUT", "pages/page", {"message": "No body"}, 422),
        ("PUT", "pages/page", {"body": "\0"}, 422),
        ("PUT", "pages/page", {"body": "é" * (MAX_PAGE_BYTES // 2 + 1)}, 413),
        ("PUT", "pages/page%2Fbelow", {"body": "x"}, 409),
        ("DELETE", "pages/page", {"sha": "0" * 40}, 409),
        ("GET", "pages/page", {"ref": "master"}, 422),
        ("GET", "tree", {"ref": "0" * 40}, 404),
        ("GET", "tree", {"path": ".."}, 422),
        ("GET", "search", {"limit": "many"}, 422),
        ("GET", "catalog", {"include": "everything"}, 422),
        ("POST", "move", {"from": "page", "to": "page"}, 422),
        ("POST", "pages/batch", {"slugs": []}, 422),
        ("POST", "pages/page/labels", {"labels": [" "]}, 422),
    ],
)
def test_bad_input_changes_nothing(wiki, alice, method, path, fields, status):
    before = wiki.write("page")
    assert alice.status(method, f"{wiki.path}/{path}", **fields) == status
    assert wiki.read("page") == before


def test_an_unchanged_body_adds_no_revision(wiki):
    assert wiki.write("page", "Same") == wiki.write("page", "Same")
    assert wiki.messages("page") == ["Update page"]


def test_a_page_can_move_into_its_own_name_and_back(wiki):
    wiki.write("a", "I am [[a]]")
    [first] = wiki.read("a", "/history")

    assert wiki.move("a", "a/b")["moved"]["body"] == "I am [[a/b]]"
    assert wiki.read("a/b", ref=first["sha"])["body"] == "I am [[a]]"
    assert wiki.move("a/b", "a")["moved"]["body"] == "I am [[a]]"
    assert len(wiki.messages("a")) == 3


def test_a_message_cannot_fake_a_move(wiki):
    wiki.write("a")
    wiki.write("b", message="Hello\n\nWiki-Move: a b")
    assert wiki.slugs() == ["a", "b"]
    assert wiki.messages("a") == ["Update a"]


def test_search_ranks_a_whole_prompt_and_filters_by_label(wiki):
    wiki.write("deploys", "We <b>freeze</b> deploys on Fridays")
    wiki.write("lunch", "Pizza on Fridays")
    wiki.write("cache", "先预热缓存再部署")
    wiki.label("lunch", "Food")
    prompt = 'Why do we (still) "freeze deploying on friday?'

    assert wiki.search(prompt) == ["deploys", "lunch"]
    assert wiki.search(prompt, labels="food") == wiki.search("food") == ["lunch"]
    assert wiki.search(prompt, exclude_labels="food") == ["deploys"]
    assert wiki.search('"on fridays" "pizza on"') == ["lunch"]
    assert wiki.search('"fridays on"') == wiki.search(prompt, offset=10**30) == []
    assert len(wiki.search("如何预热缓存")) == 1
    assert wiki.hits("freeze")[0]["snippet"].startswith("We &lt;b&gt;<mark>freeze</mark>&lt;")


def test_a_wiki_that_is_turned_off_is_hidden_and_kept(wiki, alice):
    issue = alice.remember()["number"]
    wiki.write("page", f"#{issue}")

    alice.patch(alice.path, has_wiki=False)
    assert alice.status("GET", wiki.page("page")) == 404
    assert alice.status("PUT", wiki.page("page"), body="x") == 404
    assert wiki.citing(issue) == []

    alice.patch(alice.path, has_wiki=True)
    assert wiki.slugs() == wiki.citing(issue) == ["page"]


def test_a_wiki_follows_a_rename_and_goes_with_its_repository(wiki, alice, store):
    wiki.write("page")
    renamed = alice.patch(alice.path, name="renamed")
    assert alice.get(f"{renamed['url']}/wiki/pages/page")["body"] == "Text"

    alice.delete(renamed["url"])
    alice.create_repo(name="memory")

    assert wiki.slugs() == wiki.search("text") == []
    assert not list((store.folder / "git" / str(renamed["id"])).glob("*.git"))
