"""Searching a wiki. Search may lag, and with vectors it may also return pages that do not match."""

import pytest

from conformance.checks.wiki.fixtures import common_wiki, unused_wiki  # noqa: F401
from conformance.client.agent import Agent
from conformance.client.doc import Doc
from conformance.client.expect import expect
from conformance.client.wiki import Wiki, hit_slugs
from conformance.errors import setting_up
from conformance.world.world import World

PROMPTS = (
    'why "did it',
    "a OR (NOT b",
    "100% _ \\ * -x",
    "repo:a/b label:x",
    "金曜 🐞",
    "why " * 375,
)


def _search(wiki: Wiki, text: str, **params: int) -> Doc:
    return wiki.http.get(f"{wiki.base}/search", params={"q": text, **params}).doc()


def _best_hit(world: World, wiki: Wiki, text: str, slug: str) -> Doc:
    """Wait until `slug` is the first hit for `text`."""

    def attempt() -> Doc:
        answer = _search(wiki, text)
        expect("the first hit", hit_slugs(answer)[:1]).equals([slug])
        return answer.docs("results")[0]

    return world.eventually(attempt)


@pytest.mark.requirement("WIKI-007")
def test_a_word_finds_its_page(world: World, wiki: Wiki) -> None:
    words = {slug: world.word() for slug in ("ops/alerts", "ops/deploy", "rota")}
    for slug, word in words.items():
        wiki.write(slug, f"# Playbook\n\n{'Read this first. ' * 40}\n\nThen run {word} twice.\n")

    for slug, word in words.items():
        hit = _best_hit(world, wiki, word, slug)

        expect("the title", hit.text("title")).differs_from("")
        expect("the snippet", hit.text("snippet")).differs_from("")
        expect("the score", hit["score"]).satisfies(
            "to be a number", lambda s: type(s) in (int, float)
        )


@pytest.mark.requirement("WIKI-061")
def test_search_stays_in_its_wiki(world: World, alice: Agent, wiki: Wiki) -> None:
    word, other = world.word(), Wiki.of(world, alice)
    homes = {"ours": wiki, "theirs": other}
    for slug, home in homes.items():
        home.write(slug, f"Run {word}")

    def expect_indexed() -> None:
        for slug, home in homes.items():
            expect("the hits", home.search(word)).contains(slug)

    with setting_up("WIKI-007"):
        world.eventually(expect_indexed)

    for slug, home in homes.items():
        expect("the hits", hit_slugs(_search(home, word))).equals([slug])


@pytest.mark.requirement("WIKI-062")
def test_limit_and_offset_step_through_the_hits(world: World, wiki: Wiki) -> None:
    word = world.word()
    slugs = [wiki.write(f"step-{number}", f"Run {word}").slug for number in range(5)]
    with setting_up("WIKI-007"):
        world.eventually(lambda: expect("the hits", wiki.search(word)).holds_exactly(slugs))

    def expect_each_once() -> None:
        parts = [hit_slugs(_search(wiki, word, limit=3, offset=offset)) for offset in (0, 3, 6)]
        expect("the parts' sizes", [len(part) for part in parts]).equals([3, 2, 0])
        expect("the hits", parts[0] + parts[1]).holds_exactly(slugs)

    world.eventually(expect_each_once)  # Ranks may shift while vectors are still being made.


@pytest.mark.requirement("WIKI-063")
def test_a_snippet_marks_the_match_and_escapes_the_rest(world: World, scrap: Wiki) -> None:
    slug = world.name()
    word = world.word()
    scrap.write(slug, f"{'Read this first. ' * 40} Run <b>{word}</b> twice.")

    with setting_up("WIKI-007"):
        snippet = _best_hit(world, scrap, word, slug).text("snippet")

    expect("the snippet", snippet).contains(f"<mark>{word}</mark>", "&lt;b&gt;")
    expect("the snippet", snippet).lacks("<b>")


@pytest.mark.requirement("WIKI-064")
def test_no_text_is_rejected(world: World, scrap: Wiki) -> None:
    slug = world.name()
    scrap.write(slug, "Not on Fridays")

    for prompt in PROMPTS:
        hit_slugs(_search(scrap, prompt))
    expect("the hits for a blank text", hit_slugs(_search(scrap, " "))).equals([])


@pytest.mark.requirement("WIKI-065")
def test_search_ignores_case_and_reads_slugs(world: World, wiki: Wiki) -> None:
    in_body, in_slug = world.word(), world.word()
    wiki.write("deploy", f"Run {in_body.capitalize()}")
    wiki.write(f"ops/{in_slug}-guide", "Nothing to see")

    _best_hit(world, wiki, in_body.upper(), "deploy")
    _best_hit(world, wiki, in_slug, f"ops/{in_slug}-guide")


@pytest.mark.requirement("WIKI-080")
def test_search_reads_labels(world: World, wiki: Wiki) -> None:
    word = world.word()
    for slug in ("about", "deploy", "rota"):
        wiki.write(slug, "Nothing to see")
    wiki.label("deploy", word)

    _best_hit(world, wiki, word, "deploy")
