import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.server.agents import Agent

HASH = hashlib.sha256(b"memory").hexdigest()
MEMORIES = [
    ("Deploy freeze", "Deploys freeze on Fridays"),
    ("Friday lunch", f"Pizza on Friday, and Friday again\nmemory_hash: {HASH}"),
    ("Café", "The cache is warmed before each deploy; see label:bug there"),
    ("偏好", "用户喜欢喝黑咖啡"),
    ("好み", "ユーザーは紅茶が好きです"),
]


@pytest.fixture(scope="module")
def agent(client):
    agent = Agent(client)
    for title, body in MEMORIES:
        agent.remember(title, body, labels=["type:memory"])
    agent.remember("Old deploy", "retired", labels=["type:memory", "two words"], state="closed")
    agent.post(f"{agent.path}/issues/1/comments", body="Ask the zookeeper first")
    Agent(client).remember("Deploy freeze", "Somebody else's Fridays", labels=["type:memory"])
    return agent


def found(agent, text, scope="label:type:memory state:open", **options):
    reply = agent.get("/search/issues", q=f"{text} repo:{agent.repo} {scope}", **options)
    return [item["number"] for item in reply["items"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("when do we stop deploying on a friday?", [1, 2, 3]),
        ("friday deploy", [1, 2, 3]),
        ("CAFE", [3]),
        (HASH, [2]),
        (f'"{HASH}"', [2]),
        ('"freeze on fridays"', [1]),
        ('( "freeze on fridays" )', [1]),
        ('"fridays on freeze"', []),
        ('"freeze on friday"', []),
        ('"see label:bug there"', [3]),
        ("friday in:title", [2]),
        ("deploy pizza in:body", []),
        ("zookeeper", []),
        ('"the zookeeper" in:comments', [1]),
        ("我应该给用户准备什么咖啡？", [4]),
        ('"黑咖啡"', [4]),
        ("紅茶はどうですか", [5]),
        ('pizza " OR NOT ( -x kind:lesson author:"', [2]),
        ("pizza repo:other/x state:closed is:great created:soon", [2]),
        ("#3", [3]),
        ("deploy sort:created-desc", [3, 1]),
        ("?!", []),
    ],
)
def test_text(agent, text, expected):
    assert found(agent, text) == expected


@pytest.mark.parametrize(
    ("qualifiers", "expected"),
    [
        ("", [6, 5, 4, 3, 2, 1]),
        ("is:closed", [6]),
        ('label:"two words",nothing', [6]),
        ('-label:"two words" comments:>0 author:@me is:issue', [1]),
        ("is:pr", []),
        ("no:label", []),
        ("commenter:@me created:2020-01-01..* no:assignee", [1]),
        ("created:<=2020-01-01", []),
        ("reason:completed", [6]),
    ],
)
def test_qualifiers(agent, qualifiers, expected):
    assert found(agent, "", qualifiers) == expected


def test_every_word_beats_a_stronger_partial_match(alice):
    alice.remember("Padding", "rare common " + "filler " * 500)
    alice.remember("rare", "rare rare")
    for _ in range(5):
        alice.remember("common")
    assert found(alice, "rare common", "")[:2] == [1, 2]


def test_a_short_memory_beats_a_transcript_that_repeats_its_words(alice):
    alice.remember("Note", "The kiln fires on Sundays")
    alice.remember("Transcript", "kiln Sundays and much else besides " * 2000)
    assert found(alice, "kiln sunday", "") == [1, 2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("profile", [1]),
        ("getUserProfile", [1]),
        ("GETUSERPROFILE", [1]),
        ("UserProfile", [1]),
        ("get_user_profile", [1]),
        ("profile in:body", [1]),
        ("retry", [2]),
        ("maxRetryCount", [2]),
        ("http", [3]),
        ("server", [3]),
        ("decode", [3]),
        ("url", [3]),
        ("GitHub token", [4, 5]),
        ('"GitHub"', [4]),
        ('"user profile"', []),
    ],
)
def test_identifiers_are_found_whole_and_by_their_parts(alice, text, expected):
    bodies = "call getUserProfile", "max_retry_count", "HTTPServer utf8Decode URLs", "github token"
    for body in (*bodies, "git hub git hub token"):
        alice.remember("Note", body)
    assert found(alice, text, "") == expected


def test_an_edit_is_searchable_at_once(alice):
    alice.patch(alice.remember("Note", "alpha")["url"], body="beta")
    assert (found(alice, "alpha", ""), found(alice, "beta", "")) == ([], [1])


def test_other_repositories_do_not_move_scores(agent, bob):
    before = agent.get("/search/issues", q=f"friday deploy repo:{agent.repo}")
    bob.remember("friday " * 50)
    assert agent.get("/search/issues", q=f"friday deploy repo:{agent.repo}") == before


def test_a_hit_explains_itself(agent):
    query = {"q": f"fridays repo:{agent.repo}", "debug": "true"}
    accept = {"Accept": "application/vnd.github.text-match+json"}
    hit = agent.request("GET", "/search/issues", params=query, headers=accept).json()["items"][0]
    assert (hit["debug"]["lexical_rank"], hit["debug"]["matched_fields"]) == (1, ["title", "body"])
    assert hit["text_matches"][0]["matches"] == [{"text": "Friday", "indices": [0, 6]}]


KEYS = "repo state is in label author no sort created comments user milestone reason type -label"
VALUES = ["open", "a/b", "title", ">", "..", "*..*", "9" * 30, "0001-01-01T00:00+05", "@me", '"']
PIECES = st.one_of(
    st.text(max_size=12),
    st.sampled_from(['"', "(", ")", "OR", "NEAR(", "*", "\0", "\n", "#1", "deploy", "咖啡", "^"]),
    st.tuples(st.sampled_from(KEYS.split()), st.sampled_from(VALUES) | st.text(max_size=5)).map(
        ":".join
    ),
)


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.lists(PIECES, max_size=10).map(" ".join))
def test_no_text_is_rejected_or_escapes_its_scope(agent, text):
    query = f'{text} repo:{agent.repo} state:open label:"type:memory"'
    for item in agent.get("/search/issues", q=query, debug="true")["items"]:
        assert (item["repository_url"].endswith(agent.repo), item["state"]) == (True, "open")
    agent.get("/search/repositories", q=f"{text} x")


def test_a_prompt_of_thousands_of_qualifiers_is_answered(agent):
    text = " ".join(f"-label:l{n} comments:<{n + 5}" for n in range(1500))
    assert found(agent, f"pizza {text}") == [2]
