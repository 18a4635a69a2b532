"""Work on users' text is linear, has limits, and is done outside the write lock or in turns."""

import sys
import threading
import unicodedata
from contextlib import contextmanager
from itertools import groupby

import pytest

from reference_server.domain.issues import analysis
from reference_server.domain.search import words
from reference_server.domain.wiki import analysis as page_analysis
from reference_server.domain.wiki.links import MAX_LINKED_PAGES
from reference_server.services import pacing
from reference_server.services.issues import issues
from reference_server.services.recovery import recover
from reference_server.storage.wiki.pages import WikiPages
from tests.server.agents import unique
from tests.server.graphql.asking import mutate
from tests.server.wiki.wikis import Wiki

TOO_MANY_WORDS = " ".join(f"w{number}" for number in range(words.MAX_WORDS + 1))


def test_normalizing_meets_no_long_run_of_marks_and_expands_little(monkeypatch):
    normalize, everything = unicodedata.normalize, map(chr, range(sys.maxunicode + 1))
    costly = [it for it in everything if unicodedata.combining(it) or unicodedata.decomposition(it)]
    longest, growth = [], []

    def watched(form, text):
        plain = "".join(normalize("NFKD", it) for it in text)
        runs = groupby(plain, key=lambda it: bool(unicodedata.combining(it)))
        longest.append(max((len(list(run)) for is_mark, run in runs if is_mark), default=0))
        growth.append(len(plain) / max(len(text), 1))
        return normalize(form, text)

    monkeypatch.setattr(unicodedata, "normalize", watched)
    for character in costly:
        plain = normalize("NFKD", character)
        if len(plain) > 4 or all(map(unicodedata.combining, plain)):
            words.terms("a" + character * 150)
    assert 0 < max(longest) < 100
    assert max(growth) < 8


def test_no_word_is_lost_between_the_chunks_of_a_long_text():
    text = " ".join(f"w{number}" for number in range(20_000))
    assert words.terms(text) == text.split()


@pytest.mark.parametrize(
    "call", ["POST issues", "PATCH issues/1", "POST issues/1/comments", "PUT wiki/pages/page"]
)
def test_too_many_different_words_are_refused(alice, call):
    method, path = call.split()
    before = alice.remember()
    draft = {"title": "Words", "body": TOO_MANY_WORDS}
    reply = alice.request(method, f"{alice.path}/{path}", json=draft)
    assert (reply.status_code, "100,000 different words" in reply.text) == (422, True)
    assert (alice.get(f"{alice.path}/issues"), Wiki(alice).slugs()) == ([before], [])


def test_a_body_older_than_the_limit_keeps_its_issue_editable(alice, monkeypatch):
    issue = alice.remember(body="one two three")
    monkeypatch.setattr(words, "MAX_WORDS", 2)
    assert alice.patch(issue["url"], title="New", body="one two three")["title"] == "New"


def test_a_page_may_link_often_but_not_to_countless_pages(alice):
    wiki = Wiki(alice)
    links = [f"[[p{number}]]" for number in range(MAX_LINKED_PAGES + 1)]
    assert alice.status("PUT", wiki.page("hub"), body="".join(links)) == 422
    wiki.write("hub", "".join(links[1:] * 2))
    wiki.write(f"p{MAX_LINKED_PAGES}")
    assert [it["slug"] for it in wiki.read(f"p{MAX_LINKED_PAGES}", "/backlinks")] == ["hub"]


def test_no_text_is_read_under_the_write_lock(alice, store, monkeypatch):
    read = []

    def beside_another_writer(function):
        def call(text, *arguments, **options):
            def write():
                with store.writing():
                    read.append(text)

            other = threading.Thread(target=write, daemon=True)
            other.start()
            other.join(30)
            assert not other.is_alive(), f"{function.__name__} ran under the lock"
            return function(text, *arguments, **options)

        return call

    for name in ("terms", "mentioned_issues", "mentioned_logins"):
        monkeypatch.setattr(analysis, name, beside_another_writer(getattr(analysis, name)))
    linked = beside_another_writer(page_analysis.linked_pages)
    monkeypatch.setattr(page_analysis, "linked_pages", linked)

    alice.patch(alice.remember(body="new")["url"], body="edited")
    comment = alice.post(f"{alice.path}/issues/1/comments", body="said")
    alice.patch(comment["url"], body="unsaid")
    Wiki(alice).write("page", "written")
    assert {"new", "edited", "said", "unsaid", "written"} <= set(read)


def test_an_edit_that_another_overtakes_indexes_both(alice, monkeypatch):
    issue = alice.remember("first", "alpha")

    def overtaken(*arguments, **options):
        monkeypatch.undo()
        alice.patch(issue["url"], body="beta")
        return analysis.analyze(*arguments, **options)

    monkeypatch.setattr(issues, "analyze", overtaken)
    alice.patch(issue["url"], title="second")

    queries = (f"{word} repo:{alice.repo}" for word in ("first", "alpha", "second", "beta"))
    assert [alice.get("/search/issues", q=it)["total_count"] for it in queries] == [0, 0, 1, 1]


@pytest.fixture
def one_write_a_turn(monkeypatch):
    monkeypatch.setattr(pacing, "_TURN_SECONDS", -1)


@pytest.mark.usefixtures("one_write_a_turn")
def test_a_rename_that_takes_many_turns_logs_every_issue(alice, store):
    made = [alice.remember(labels=["old"]) for _ in range(3)]
    alice.patch(f"{alice.path}/labels/old", new_name="new")
    with store.reading() as tx:
        for issue in tx.issues.by_ids([it["id"] for it in made], None):
            assert [it.issue.labels for it in tx.revisions.of_issue(issue)] == [["old"], ["new"]]


@pytest.mark.usefixtures("one_write_a_turn")
def test_a_crash_between_turns_leaves_a_wiki_whole(alice, monkeypatch):
    wiki = Wiki(alice)
    wiki.write("old", "kestrel")
    wiki.write("home", "[[old]]")
    wiki.label("old", "birds")
    with monkeypatch.context() as patch:
        patch.setattr(WikiPages, "put", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            wiki.move("old", "new")

    assert (wiki.slugs(), wiki.read("home")["body"]) == (["home", "new"], "[[new]]")
    assert (wiki.labels("new"), wiki.search("kestrel")) == (["birds"], ["new"])
    assert wiki.messages("new") == ["Move old to new", "Update old"]


@pytest.mark.usefixtures("one_write_a_turn")
def test_a_deletion_hides_at_once_and_is_finished_after_a_crash(alice, bob, store, monkeypatch):
    alice.patch(alice.path, private=False)
    alice.share(bob, "write")
    secret, key = unique("secret").replace("-", ""), alice.get(alice.path)["id"]
    issue = alice.remember(secret)
    alice.post(issue["comments_url"], body=secret)
    Wiki(alice).write("page", secret)
    with monkeypatch.context() as patch:
        patch.setattr(pacing.time, "sleep", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            alice.delete(alice.path)

    for agent in (alice, bob):
        assert {agent.status("GET", it) for it in (alice.path, f"/repositories/{key}")} == {404}
        assert agent.get("/search/issues", q=secret)["total_count"] == 0
        assert key not in [it["id"] for it in agent.get("/user/repos")]
    assert alice.create_repo(name="memory") == alice.path

    recover(store)

    with store.reading() as tx:
        assert not any(secret in line or "deleted:" in line for line in rows_of(tx))
    assert key not in store.git.repo_ids()


@pytest.fixture
def thread(alice):
    """Six issues with one label and one milestone. The first has a comment with five replies."""
    for number in range(6):
        alice.post(f"{alice.path}/milestones", title=f"m{number}")
    issue, *_ = (alice.remember(labels=["all", f"l{n}"], milestone=1) for n in range(6))
    comment = alice.post(issue["comments_url"], body="first")
    for _ in range(5):
        alice.post(issue["comments_url"], body="reply", in_reply_to=comment["id"])
    return issue, comment


REMOVALS = {
    "issue": lambda it, issue, _: mutate(it, "deleteIssue", issueId=issue["node_id"]),
    "comment": lambda it, _, comment: it.delete(comment["url"]),
    "label": lambda it, *_: it.delete(f"{it.path}/labels/all"),
    "milestone": lambda it, *_: it.delete(f"{it.path}/milestones/1"),
    "repository": lambda it, *_: it.delete(it.path),
}


@pytest.mark.usefixtures("one_write_a_turn")
@pytest.mark.parametrize("removed", REMOVALS)
def test_a_removal_never_cascades_over_many_rows(alice, store, thread, monkeypatch, removed):
    tables = ("issues", "comments", "revisions", "milestones", "issue_labels")
    writing, touched = store.writing, []

    def contents(tx):
        return [set(tx.db.execute(f"SELECT * FROM {name}")) for name in tables]

    @contextmanager
    def watched():
        with writing() as tx:
            before = contents(tx)
            yield tx
            touched.extend(len(old - new) for old, new in zip(before, contents(tx), strict=True))

    monkeypatch.setattr(store, "writing", watched)
    REMOVALS[removed](alice, *thread)
    assert sum(touched) > 5
    assert max(touched) <= 2  # An issue takes its own two labels with it.


@pytest.mark.usefixtures("one_write_a_turn")
def test_an_erasure_is_finished_after_a_crash(alice, store, monkeypatch):
    secret = unique("secret").replace("-", "")
    issue, other = alice.remember(secret), alice.remember()
    for _ in range(2):
        alice.post(issue["comments_url"], body=secret)
    with monkeypatch.context() as patch:
        patch.setattr(pacing.time, "sleep", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            mutate(alice, "deleteIssue", issueId=issue["node_id"])
    assert len(alice.get(issue["comments_url"])) == 1

    recover(store)

    assert alice.get(f"{alice.path}/issues") == [other]
    with store.reading() as tx:
        assert not any(secret in line for line in rows_of(tx))
        assert tx.removals.unfinished_issues() == []


def rows_of(tx):
    tables = "accounts issues comments revisions wiki_pages issue_text comment_text wiki_text"
    return (str(row) for name in tables.split() for row in tx.db.execute(f"SELECT * FROM {name}"))
