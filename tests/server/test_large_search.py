"""A large repository's kept bitsets change no result. Small limits stand in for size."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reference_server.domain.search.bitsets import add_up, bitset, heaviest_first
from reference_server.services.search import matching
from reference_server.storage.search import kept_sets

WORDS = ["apple", "brick", "cloud", "drum", "ember", "flute", "drumEmber", "filler " * 40]
FILTERS = ["", "state:open", "label:red is:issue", "-label:red state:closed"]
ERASE = "mutation($id: ID!) { deleteIssue(input: {issueId: $id}) { clientMutationId } }"
MEMBERS = st.sets(st.integers(0, 70))


@settings(derandomize=True, database=None, deadline=None)
@given(MEMBERS, st.lists(st.tuples(MEMBERS, st.integers(0, 40)), max_size=6))
def test_bitsets_add_weights(among, weighted):
    def total(member):
        return sum(weight for members, weight in weighted if member in members), member

    found = heaviest_first(bitset(among), add_up((bitset(it), weight) for it, weight in weighted))
    assert list(found) == [it[::-1] for it in sorted(map(total, among), reverse=True)]


@pytest.fixture
def search(alice, monkeypatch):
    monkeypatch.setattr(kept_sets, "_COMMON", 2)

    def search(text, *, large, **paging):
        monkeypatch.setattr(kept_sets, "LARGE_REPO", 0 if large else 10**9)
        reply = alice.get("/search/issues", q=f"{text} repo:{alice.repo}", **paging)
        return reply["total_count"], [(it["number"], it["score"]) for it in reply["items"]]

    return search


def test_kept_sets_follow_every_kind_of_change(alice, search):
    chance, issues = random.Random(0), []

    def text():
        return " ".join(chance.choices(WORDS, k=3))

    def add():
        issues.append(alice.remember(text(), text(), labels=["red"] * chance.randrange(2)))

    def erase():
        node = issues.pop(chance.randrange(len(issues)))["node_id"]
        assert "errors" not in alice.post("/api/graphql", query=ERASE, variables={"id": node})

    def edit(**fields):
        alice.patch(chance.choice(issues)["url"], **fields)

    changes = [
        add,
        lambda: edit(title=text(), body=text()),
        lambda: edit(state="closed"),
        lambda: edit(labels=["red"] * chance.randrange(2)),
        add,
        erase,
    ]
    for _ in range(10):
        add()
    for change in [*changes * 3, lambda: alice.delete(f"{alice.path}/labels/red")]:
        change()
        for qualifiers in FILTERS:
            query = f"{text()} {qualifiers}"
            assert search(query, large=True) == search(query, large=False), query


def test_pages_hold_each_match_once(alice, search):
    for repeats in range(1, 11):
        alice.remember("Note", "apple " * repeats)
    best = alice.remember("Note", "apple brick")["number"]
    alice.remember("Note", "cloud")

    pages = [search("apple brick", large=True, per_page=3, page=page) for page in range(1, 6)]

    numbers = [number for _, hits in pages for number, _ in hits]
    assert (numbers[0], sorted(numbers)) == (best, list(range(1, 12)))
    assert {total for total, _ in pages} == {11}


def test_preloaded_sets_give_the_same_results(alice, store, search, monkeypatch):
    chance = random.Random(1)
    for _ in range(120):
        alice.remember(chance.choice(WORDS), " ".join(chance.choices(WORDS, k=chance.randrange(9))))
    monkeypatch.setattr(kept_sets, "PRELOADED_REPO", 100)
    matching.preload(store)
    alice.remember("apple", "written after the start")

    for text in (*WORDS, "apple brick cloud", "flute sort:created-asc"):
        assert search(text, large=True, per_page=100) == search(text, large=False, per_page=100)
