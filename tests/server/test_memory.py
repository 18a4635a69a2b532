"""What one request holds in memory does not grow with a history or with a wiki."""

import tracemalloc

import pytest

from reference_server.domain.git.objects import GitKind
from reference_server.domain.paging import Window
from reference_server.domain.repos import RepoName
from reference_server.services.accounts import identity
from reference_server.services.context import Context
from reference_server.services.git import git_transport
from reference_server.services.inspector import inspection
from tests.server.wiki.wikis import Wiki

TEXT = "kept whole" + "." * 200_000
COPIES = 60


def peak_in_texts(work):
    """The result, and the most memory that making it took, counted in copies of the text."""
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1] / len(TEXT)
    finally:
        tracemalloc.stop()


@pytest.fixture
def much_edited(alice, store):
    issue = alice.remember(body=TEXT)
    for number in range(COPIES):
        alice.put(f"{issue['url']}/labels", labels=[f"l{number}"])
    return Context(store, identity.authenticate(store, alice.token)), RepoName(
        alice.login, "memory"
    )


def test_a_page_of_an_issues_revisions(much_edited):
    (_, page), peak = peak_in_texts(lambda: inspection.revisions(*much_edited, 1, Window(1, 1)))
    [(before, after)] = page.items
    assert (before.issue.labels, after.issue.labels) == ([f"l{COPIES - 3}"], [f"l{COPIES - 2}"])
    assert peak < COPIES / 3


def test_one_more_commit_of_the_memory_history(alice, much_edited):
    def advertise():
        return git_transport.advertise_fetch(*much_edited, GitKind.ISSUES, 0)

    before = advertise()
    alice.patch(f"{alice.path}/issues/1", state="closed")
    after, peak = peak_in_texts(advertise)
    assert after != before
    assert peak < COPIES / 3


def test_a_phrase_whose_words_every_wiki_page_has(alice):
    wiki = Wiki(alice)
    for number in range(COPIES):
        wiki.write(f"p{number}", TEXT)
    wiki.write("other", "whole kept")
    found, peak = peak_in_texts(lambda: wiki.search('"whole kept"'))
    assert found == ["other"]
    assert peak < COPIES / 3
