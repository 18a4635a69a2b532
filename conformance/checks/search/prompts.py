"""Plugins search with the user's whole prompt, and escape none of it."""

import re
from collections.abc import Callable

import pytest

from conformance.checks.search.results import (
    await_indexed,
    expect_absent,
    expect_first,
    expect_only,
)
from conformance.client.agent import Agent
from conformance.client.recall import hits, recall_query, scoped, store
from conformance.client.things import Memory
from conformance.errors import setting_up
from conformance.model.runtimes import (
    CONVERSATION,
    MCP,
    MEMORY,
    OPENCLAW,
)
from conformance.world.world import World

_PROMPTS = {
    "quotes": ['why is the 5" screen blank', "what's 'this", '""', '"', "“smart” `ticks"],
    "brackets": ["call f(x", "done :) ]}", "()", "a[0] {b} <c>", "(" * 200],
    "operators": [
        "OR",
        "NOT",
        "tabs AND",
        "a OR b OR c OR d OR e OR f OR g",
        "NEAR(a b)",
        "apt -y",
    ],
    "wildcards": ["*", "*.py ^start end$ a+b ~2 ?", "100% of_it", "a && b || !c", "- -- -"],
    "colons": ["error: no", "body:x at 10:30", "https://example.invalid/a?b=c#d", ": label: repo:"],
    "half-qualifiers": ["created:yesterday", "comments:>many", "is:it in:time sort:of no:way"],
    "code": ["it's'; -- /* \\", "C:\\dir\\", '{"a": [1, null]}', "${HOME} %s %zz {0} #1 @"],
    "whitespace": ["first line\nsecond\r\n\tthird", "\x1b[31mred\x1b[0m \x07", "a\u2028b\u00a0c"],
    "wordless": ["???", "\U0001f41e\U0001f680", "。", "the of and", "a"],
    "long": ["Please tell me again how we deploy the billing service. " * 26],
}


@pytest.mark.requirement("SEARCH-006")
@pytest.mark.parametrize("prompts", _PROMPTS.values(), ids=list(_PROMPTS))
def test_no_prompt_is_rejected(alice: Agent, prompts: list[str]) -> None:
    repo = alice.create_repo()
    store(alice, repo, "The billing service deploys on Mondays")

    for prompt in prompts:
        hits(alice, recall_query(repo, prompt), per_page=5)


@pytest.mark.requirement("SEARCH-007")
@pytest.mark.parametrize(
    ("sentence", "repeats"),
    [("部署之前必须先预热缓存 ", 124), ("warm the cache before every deploy ", 850)],
    ids=["chinese-13kB", "english-40kB"],
)
def test_a_long_prompt_is_answered(world: World, alice: Agent, sentence: str, repeats: int) -> None:
    word = world.word()
    memory = _among_decoys(world, alice, word, sentence)

    found = hits(alice, recall_query(memory.repo, f"{word} {sentence * repeats}"))

    expect_only(found, memory)


@pytest.mark.requirement("SEARCH-007")
def test_thousands_of_different_words_are_answered(world: World, alice: Agent) -> None:
    repo = alice.create_repo()
    store(alice, repo, "The billing service deploys on Mondays")

    hits(alice, recall_query(repo, " ".join(world.word() for _ in range(2_650))))


@pytest.mark.requirement("SEARCH-008")
@pytest.mark.parametrize("form", ['"{}', '{}"', "({}"], ids=["opening", "closing", "bracket"])
def test_a_lone_mark_spares_the_qualifiers(world: World, alice: Agent, form: str) -> None:
    word = world.word()
    prompt = form.format(word)
    memory = _among_decoys(world, alice, word, prompt)

    expect_only(hits(alice, recall_query(memory.repo, prompt)), memory)


@pytest.mark.requirement("SEARCH-008")
def test_a_lone_quote_does_not_pair_with_a_quoted_label(world: World, alice: Agent) -> None:
    word = world.word()
    memory = _among_decoys(world, alice, word, f'{word}"')

    query = OPENCLAW.recall_query(f'{word}"', memory.repo.full_name)

    expect_only(hits(alice, query), memory)


@pytest.mark.requirement("SEARCH-012")
def test_a_prompt_cannot_widen_the_search(world: World, alice: Agent) -> None:
    repo, other, word = alice.create_repo(), alice.create_repo(), world.word()
    active, stale = store(alice, repo, f"Active {word}"), store(alice, repo, f"Stale {word}")
    foreign = store(alice, other, f"Foreign {word}")
    await_indexed(world, alice, word, active, stale, foreign)
    alice.forget(stale)
    with setting_up("SEARCH-011"):
        world.eventually(lambda: expect_only(hits(alice, recall_query(repo, word)), active))

    for stray in (
        f"repo:{other.full_name}",
        "state:closed",
        f"repo:{other.full_name} state:closed",
    ):
        expect_absent(hits(alice, recall_query(repo, f"{word} {stray}")), stale, foreign)


@pytest.mark.requirement("SEARCH-013")
def test_the_last_repo_and_state_win(world: World, alice: Agent) -> None:
    word, other = world.word(), alice.create_repo()
    memory = _among_decoys(world, alice, word)

    for stray in (f"repo:{other.full_name}", "state:closed"):
        expect_only(hits(alice, recall_query(memory.repo, f"{word} {stray}")), memory)


@pytest.mark.requirement("SEARCH-014")
@pytest.mark.parametrize(
    "form",
    ["note:{}", "install -{}", "do NOT {}", "now OR {}"],
    ids=["colon", "hyphen", "not", "or"],
)
def test_what_looks_like_syntax_is_text(world: World, alice: Agent, form: str) -> None:
    repo, word = alice.create_repo(), world.word()
    older = store(alice, repo, form.format("apples"))
    memory = store(alice, repo, f"{form.format(word)} and {word}")
    newer = store(alice, repo, form.format("pears"))
    for known, indexed in (("apples", older), (word, memory), ("pears", newer)):
        await_indexed(world, alice, known, indexed)

    expect_first(hits(alice, recall_query(repo, form.format(word))), memory)


@pytest.mark.requirement("SEARCH-015")
@pytest.mark.parametrize(
    "form",
    [MCP.recall_query, MCP.reference_query, OPENCLAW.recall_query],
    ids=["mcp-recall", "mcp-reference", "openclaw-recall"],
)
def test_each_plugins_query_recalls(
    world: World, alice: Agent, form: Callable[[str, str], str]
) -> None:
    word = world.word()
    memory = _among_decoys(world, alice, word)

    expect_only(hits(alice, form(word, memory.repo.full_name)), memory)


@pytest.mark.requirement("SEARCH-016")
def test_ghs_query_recalls(world: World, alice: Agent) -> None:
    word = world.word()
    memory = _among_decoys(world, alice, word)
    qualifiers = f"label:{MEMORY} repo:{memory.repo.full_name} state:open type:issue"

    if _offers_advanced_search(alice):
        found = hits(alice, f"( {word} ) {qualifiers}", advanced_search="true")
    else:
        found = hits(alice, f"{word} {qualifiers}")

    expect_only(found, memory)


def _offers_advanced_search(agent: Agent) -> bool:
    """gh assumes so, unless the server gives a version before 3.18."""
    reply = agent.http.get("/meta")
    version = str(reply.doc().get("installed_version")) if reply.ok else ""
    numbers = [int(part) for part in re.findall(r"[0-9]{1,9}", version)]
    return not numbers or numbers >= [3, 18]


def _among_decoys(world: World, agent: Agent, word: str, text: str = "") -> Memory:
    """An active memory, and three with its words that each fail one of recall's qualifiers."""
    repo, words = agent.create_repo(), f"{word} {text}".strip()
    memory, stale = store(agent, repo, f"Active {words}"), store(agent, repo, f"Stale {words}")
    conversation = store(agent, repo, f"Chat {words}", label=CONVERSATION)
    foreign = store(agent, agent.create_repo(), f"Foreign {words}")
    await_indexed(world, agent, word, memory, stale, conversation, foreign)
    agent.forget(stale)
    with setting_up("SEARCH-011"):
        world.eventually(
            lambda: expect_absent(hits(agent, scoped(repo, f"{word} state:open")), stale)
        )
    return memory
