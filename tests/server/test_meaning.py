"""Search by meaning, with a scripted endpoint for the model. The real one is in tests/interop."""

import json
import os
import time
from contextlib import contextmanager

import httpx
import pytest

from reference_server.app import create_app
from reference_server.domain.errors import CannotStart
from reference_server.domain.search.meaning import MOST_BY_MEANING, blend, embedded_text_of_issue
from reference_server.options import Options
from reference_server.services.search.vector_indexing import index_some
from tests.scripted import Answer, scripted
from tests.server.agents import Agent, Caller
from tests.server.conftest import ORIGIN, InProcess
from tests.server.processes import running

TOPICS = [("car", "automobile"), ("tea", "beverage"), ("dog", "puppy")]


def embed(asked):
    def vector(text):
        found = [sum(word in text.lower() for word in topic) for topic in TOPICS]
        return [*found, int(not any(found))]

    texts = json.loads(asked.body)["input"]
    return Answer(
        body={"data": [{"embedding": vector(it), "index": n} for n, it in enumerate(texts)]}
    )


@pytest.fixture
def model():
    with scripted(lambda asked: model.answer(asked)) as model:
        model.answer = embed
        yield model


@contextmanager
def opened(folder, model, name="toy"):
    """Nothing is indexed until the test calls `index`."""
    options = Options(semantic_url=f"{model.url}/v1", semantic_model=name) if name else Options()
    app = create_app(folder, options)
    store = app.extensions["store"]
    with httpx.Client(transport=InProcess(app), base_url=ORIGIN) as client:
        client.index = lambda: list(iter(lambda: index_some(store, store.embedder), False))
        yield client
    store.close()


@pytest.fixture
def client(tmp_path, model):
    with opened(tmp_path, model) as client:
        yield client


@pytest.fixture
def alice(client):
    alice = Agent(client, "alice")
    alice.remember("Her automobile broke down", labels=["trip"])
    alice.remember("Green tea, no sugar")
    alice.remember("The puppy is called Rex")
    client.index()
    return alice


def found(caller, query):
    return [it["number"] for it in caller.get("/search/issues", q=query)["items"]]


def test_a_synonym_recalls_and_says_how(alice):
    [hit] = alice.get("/search/issues", q="car trouble", debug="true")["items"]
    why = hit["debug"]
    assert (hit["number"], why["search_path"], why["semantic_rank"]) == (1, "semantic_only", 1)
    assert why["semantic_distance"] == pytest.approx(0, abs=1e-3)


def test_permissions_and_qualifiers_hold(alice, bob):
    assert found(alice, "car label:trip") == [1]
    assert found(alice, "car -label:trip") == found(alice, "car state:closed") == []
    assert found(bob, "car") == found(bob, f"car repo:{alice.repo}") == []


@pytest.mark.parametrize("query", ['"car"', "car in:title", "car sort:updated"])
def test_a_literal_query_is_not_widened(alice, query):
    assert found(alice, query) == []


def test_a_write_asks_no_model_and_is_found_by_its_words_at_once(alice, model):
    model.asked.clear()
    alice.remember("Wash the car")
    assert model.asked == []
    assert found(alice, "car") == [4, 1]


def test_an_edit_takes_the_old_meaning_away_at_once(alice, client):
    alice.patch(f"{alice.path}/issues/1", title="Her dog ran off")
    assert found(alice, "car") == []
    client.index()
    assert found(alice, "puppy") == [3, 1]


@pytest.mark.parametrize(
    "answer",
    [
        None,
        Answer(500, {}),
        Answer(200, b"<html>"),
        Answer(200, {"data": []}),
        Answer(200, {"data": [{"embedding": [1, 2]}]}),
        Answer(200, {"data": [{"embedding": [0, 0, 0, 0]}]}),
    ],
)
def test_words_answer_when_the_model_fails(alice, model, answer):
    model.answer = lambda _: answer
    assert found(alice, "car or tea") == [2]


@pytest.mark.parametrize(("name", "embedded"), [("toy", 1), ("another", 4)])
def test_a_restart_embeds_what_the_model_has_not_seen(tmp_path, model, alice, name, embedded):
    with opened(tmp_path, model, None) as plain:
        Caller(plain, alice.token).post(f"{alice.path}/issues", title="A second automobile")
    model.asked.clear()
    with opened(tmp_path, model, name) as client:
        client.index()
        assert sum(len(json.loads(it.body)["input"]) for it in model.asked) == embedded
        assert sorted(found(Caller(client, alice.token), "car")) == [1, 4]


def test_the_workers_index_by_themselves_and_send_the_key(model):
    options = ["--temporary", "--semantic-url", f"{model.url}/v1/", "--semantic-model", "toy"]
    with running(*options, env=os.environ | {"CLAWMEM_SEMANTIC_KEY": "sesame"}) as server:
        alice = Agent(server.client)
        alice.remember("Her automobile broke down")
        deadline = time.monotonic() + 30
        while not (hits := found(alice, "car")) and time.monotonic() < deadline:
            time.sleep(0.05)
    assert hits == [1]
    assert {(it.path, it.headers["Authorization"]) for it in model.asked} == {
        ("/v1/embeddings", "Bearer sesame")
    }


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (Options(semantic_url="http://127.0.0.1:1"), "needs --semantic-model"),
        (Options(semantic_url="127.0.0.1/v1", semantic_model="toy"), "must start with http"),
    ],
)
def test_a_slip_stops_the_start(tmp_path, options, cause):
    with pytest.raises(CannotStart, match=cause):
        create_app(tmp_path, options)


def test_every_word_outranks_any_meaning():
    cosines = {1: -0.5, 2: 1.0, 3: 0.9}
    assert list(blend({1: 2.0, 2: 1.9}, cosines, complete={1})) == [1, 2, 3]
    assert next(iter(blend({1: 2.0, 2: 1.9}, cosines, complete=()))) == 2


def test_only_the_nearest_are_hits_by_meaning_alone():
    cosines = {key: 1 - key / 1000 for key in range(200)}
    assert list(blend({}, cosines, ())) == list(range(MOST_BY_MEANING))


def test_the_model_is_spared_a_plugins_bookkeeping():
    body = f"type: memory\nmemory_hash: {'a1' * 32}\ndetail: |-\n  Green tea, no sugar"
    assert embedded_text_of_issue("Memory: Green tea…", body) == "Green tea, no sugar"
