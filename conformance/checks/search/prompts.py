"""Plugins search with the user's whole prompt, and escape none of it."""

import re
from dataclasses import dataclass

import pytest

from conformance.checks.search.results import (
    await_indexed,
    expect_absent,
    expect_first,
    expect_only,
)
from conformance.client.agent import Agent
from conformance.client.recall import hits, recall_query, scoped, store
from conformance.client.things import Memory, Repo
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
_LONE_MARKS = ('"{}', '{}"', "({}")
_SENTENCES = {
    "部署之前必须先预热缓存 ": 124,
    "warm the cache before every deploy ": 850,
}  # 13 and 40 kB.


@dataclass(frozen=True)
class Decoys:
    """An active memory, and three with its words that each fail one of recall's qualifiers."""

    word: str
    memory: Memory
    stale: Memory
    foreign: Memory

    @property
    def repo(self) -> Repo:
        return self.memory.repo


@pytest.fixture
def decoys(world: World, alice: Agent) -> Decoys:
    def make() -> Decoys:
        repo, word = alice.create_repo(), world.word()
        # A backend may match a prompt's text as it stands, marks and all.
        words = " ".join([word, *(form.format(word) for form in _LONE_MARKS), *_SENTENCES])
        memory, stale = store(alice, repo, f"Active {words}"), store(alice, repo, f"Stale {words}")
        conversation = store(alice, repo, f"Chat {words}", label=CONVERSATION)
        foreign = store(alice, alice.create_repo(), f"Foreign {words}")
        await_indexed(world, alice, word, memory, stale, conversation, foreign)
        alice.forget(stale)
        query = scoped(repo, f"{word} state:open")
        with setting_up("SEARCH-011"):
            world.eventually(lambda: expect_absent(hits(alice, query), stale))
        return Decoys(word, memory, stale, foreign)

    return world.shared("decoys", make)


@pytest.mark.requirement("SEARCH-006")
@pytest.mark.parametrize("prompts", _PROMPTS.values(), ids=list(_PROMPTS))
def test_no_prompt_is_rejected(world: World, alice: Agent, prompts: list[str]) -> None:
    repo = world.commons()
    world.shared("something to find", lambda: store(alice, repo, "Billing deploys on Mondays"))

    for prompt in prompts:
        hits(alice, recall_query(repo, prompt), per_page=5)


@pytest.mark.requirement("SEARCH-007")
def test_a_long_prompt_is_answered(world: World, alice: Agent, decoys: Decoys) -> None:
    for sentence, repeats in _SENTENCES.items():
        found = hits(alice, recall_query(decoys.repo, f"{decoys.word} {sentence * repeats}"))
        expect_only(found, decoys.memory)
    hits(alice, recall_query(decoys.repo, " ".join(world.word() for _ in range(2_650))))


@pytest.mark.requirement("SEARCH-008")
def test_a_lone_mark_spares_the_qualifiers(alice: Agent, decoys: Decoys) -> None:
    for form in _LONE_MARKS:
        expect_only(hits(alice, recall_query(decoys.repo, form.format(decoys.word))), decoys.memory)
    # Nor may a quote pair with that of a quoted label.
    query = OPENCLAW.recall_query(f'{decoys.word}"', decoys.repo.full_name)
    expect_only(hits(alice, query), decoys.memory)


@pytest.mark.requirement("SEARCH-012")
def test_a_prompt_cannot_widen_the_search(alice: Agent, decoys: Decoys) -> None:
    other = f"repo:{decoys.foreign.repo.full_name}"
    for stray in (other, "state:closed", f"{other} state:closed"):
        found = hits(alice, recall_query(decoys.repo, f"{decoys.word} {stray}"))
        expect_absent(found, decoys.stale, decoys.foreign)


@pytest.mark.requirement("SEARCH-013")
def test_the_last_repo_and_state_win(alice: Agent, decoys: Decoys) -> None:
    for stray in (f"repo:{decoys.foreign.repo.full_name}", "state:closed"):
        expect_only(hits(alice, recall_query(decoys.repo, f"{decoys.word} {stray}")), decoys.memory)


@pytest.mark.requirement("SEARCH-014")
def test_what_looks_like_syntax_is_text(world: World, alice: Agent) -> None:
    repo, word = alice.create_repo(), world.word()
    forms = ("note:{0}", "install -{0}", "do NOT {0}", "now OR {0}")
    older, memory, newer = (
        store(alice, repo, " and ".join([*forms, "{0}"]).format(it))
        for it in ("apples", word, "pears")
    )
    for known, indexed in (("apples", older), (word, memory), ("pears", newer)):
        await_indexed(world, alice, known, indexed)

    for form in forms:
        expect_first(hits(alice, recall_query(repo, form.format(word))), memory)


@pytest.mark.requirement("SEARCH-015")
def test_each_plugins_query_recalls(alice: Agent, decoys: Decoys) -> None:
    for form in (MCP.recall_query, MCP.reference_query, OPENCLAW.recall_query):
        expect_only(hits(alice, form(decoys.word, decoys.repo.full_name)), decoys.memory)


@pytest.mark.requirement("SEARCH-016")
def test_ghs_query_recalls(alice: Agent, decoys: Decoys) -> None:
    word, memory = decoys.word, decoys.memory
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
