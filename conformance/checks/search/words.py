"""Which issues the words of a query match."""

import pytest

from conformance.checks.search.results import await_indexed, expect_first
from conformance.client.agent import Agent
from conformance.client.recall import hits, scoped
from conformance.client.things import Memory, Repo
from conformance.errors import holding_to, setting_up
from conformance.world.world import World


@pytest.mark.requirement("SEARCH-001")
def test_a_word_is_found_in_title_or_body(world: World, alice: Agent) -> None:
    repo, word = world.commons(), world.word()
    alice.remember(repo, "Likes tea", "Green, without sugar.")
    titled = alice.remember(repo, f"Deploy {word} first", "It has no dependants.")
    mentioned = alice.remember(repo, "Deploy order", f"Begin with {word}, then the rest.")
    alice.remember(repo, "Use tabs", "In every file.")

    world.eventually(lambda: expect_first(hits(alice, scoped(repo, word)), titled, mentioned))


@pytest.mark.requirement("SEARCH-018")
def test_an_edit_replaces_the_words(world: World, alice: Agent) -> None:
    repo, old, new = world.commons(), world.word(), world.word()
    # If its old words linger, an edited issue outranks one of these by age or by relevance.
    older = alice.remember(repo, "Older", _in_passing(old))
    titled = alice.remember(repo, f"{old} {old} {old}")
    worded = alice.remember(repo, "Edited", f"{old} {old} {old}")
    newer = alice.remember(repo, "Newer", _in_passing(old))
    await_indexed(world, alice, old, older, titled, worded, newer)

    edited = alice.edit(titled, title=f"Now {new}"), alice.edit(worded, body=f"Now {new}")

    _await_first(world, alice, repo, new, *edited)
    _await_first(world, alice, repo, old, older, newer)


@pytest.mark.requirement("SEARCH-021")
def test_all_words_outrank_some(world: World, alice: Agent) -> None:
    repo, rare, common = world.commons(), world.word(), world.word()
    older = alice.remember(repo, f"Only {rare}", f"{rare} {rare}")
    both = alice.remember(repo, f"Notes on {common}", _in_passing(rare))
    others = [alice.remember(repo, f"Only {common}", f"{common} {common}") for _ in range(3)]
    await_indexed(world, alice, rare, older, both)
    await_indexed(world, alice, common, *others)

    for words in (f"{rare} {common}", f"{common} {rare}"):
        expect_first(hits(alice, scoped(repo, words)), both)


@pytest.mark.requirement("SEARCH-022")
def test_case_does_not_matter(world: World, alice: Agent) -> None:
    repo = alice.create_repo()
    alice.remember(repo, "Older")
    holders = {
        word: (alice.remember(repo, word), alice.remember(repo, "Shouted", word.upper()))
        for word in ("deployment", "развёртывание")
    }
    alice.remember(repo, "Newer")

    for word, both in holders.items():
        for form in (word, word.upper()):
            _await_first(world, alice, repo, form, *both)


@pytest.mark.requirement("SEARCH-023")
def test_words_of_any_script_are_found(world: World, alice: Agent) -> None:
    repo = world.commons()
    words = [
        "déploiement",
        "развёртывание",
        "部署冻结",
        "デプロイ",
        "배포일정",
        "النشر",
        "परिनियोजन",
    ]
    memories = [alice.remember(repo, "A term", f"We say: {word} (always).") for word in words]

    for word, memory in zip(words, memories, strict=True):
        _await_first(world, alice, repo, word, memory)


@pytest.mark.requirement("SEARCH-024")
def test_the_end_of_a_long_body_is_searched(world: World, alice: Agent) -> None:
    repo, word = world.commons(), world.word()
    alice.remember(repo, "Older")
    long = alice.remember(repo, "A runbook", "Check the logs again.\n" * 2_900 + word)
    alice.remember(repo, "Newer")

    _await_first(world, alice, repo, word, long)


@pytest.mark.requirement("SEARCH-026")
def test_a_phrase_keeps_its_order(world: World, alice: Agent) -> None:
    repo, first, second = world.commons(), world.word(), world.word()
    backwards = alice.remember(repo, f"{second} {first}")
    phrase = alice.remember(repo, "A phrase", _in_passing(f"{first} {second}"))
    apart = alice.remember(repo, f"{first} beside {second}")
    await_indexed(world, alice, first, backwards, phrase, apart)

    expect_first(hits(alice, scoped(repo, f'"{first} {second}"')), phrase)


@pytest.mark.requirement("SEARCH-027")
def test_in_chooses_the_field(world: World, alice: Agent) -> None:
    repo, word = world.commons(), world.word()
    title, body = alice.remember(repo, word), alice.remember(repo, "In the body", word)
    comment = alice.remember(repo, "In a comment")
    alice.comment(comment, word)
    await_indexed(world, alice, word, title, body)

    for place, memory in (("comments", comment), ("title", title), ("body", body)):
        _await_first(world, alice, repo, f"{word} in:{place}", memory)
    _await_first(world, alice, repo, f"{word} in:title,body", title, body)


@pytest.mark.requirement("SEARCH-028", "SEARCH-903")
def test_a_changed_comment_loses_its_words(world: World, alice: Agent) -> None:
    repo, old, new = world.commons(), world.word(), world.word()
    issues = [alice.remember(repo, title) for title in ("Older", "Edited", "Deleted", "Newer")]
    texts = (_in_passing(old), f"{old} {old} {old}", f"{old} {old} {old}", _in_passing(old))
    _, edited, deleted, _ = map(alice.comment, issues, texts)
    _await_first(world, alice, repo, f"{old} in:comments", *issues)

    with setting_up("COMMENTS-010"):
        alice.http.patch(edited.path, json={"body": new}).expect_ok()
    with setting_up("COMMENTS-011"):
        alice.http.delete(deleted.path).expect_ok()

    with holding_to("SEARCH-903"):
        _await_first(world, alice, repo, f"{new} in:comments", issues[1])
        _await_first(world, alice, repo, f"{old} in:comments", issues[0], issues[-1])


def _in_passing(words: str) -> str:
    """A weak match, which a decoy that repeats the words would outrank."""
    return f"Among many other things that the team discussed that day, {words} came up once."


def _await_first(world: World, agent: Agent, repo: Repo, text: str, *wanted: Memory) -> None:
    world.eventually(lambda: expect_first(hits(agent, scoped(repo, text)), *wanted))
