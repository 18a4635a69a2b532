"""Labels on pages, and filtering by them."""

from urllib.parse import urlencode

import pytest

from conformance.checks.wiki.fixtures import unused_wiki  # noqa: F401
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.http import segment
from conformance.client.wiki import Wiki, hit_slugs
from conformance.errors import setting_up
from conformance.world.world import World

SKILL, RELEASE, STALE = "kind:skill", "topic:release", "status: old/stale"
LABELLED = {
    "bare": (),
    "skill": (SKILL,),
    "release": (RELEASE,),
    "both": (SKILL, RELEASE),
    "stale": (SKILL, STALE),
}
# As pairs, since clients repeat a parameter.
FILTERS = [
    ([("labels", SKILL)], ["skill", "both", "stale"]),
    ([("labels", SKILL), ("labels", RELEASE)], ["both"]),
    ([("labels", f"{SKILL},{RELEASE}")], ["both"]),
    ([("labels", SKILL), ("exclude_labels", STALE)], ["skill", "both"]),
    ([("exclude_labels", RELEASE), ("exclude_labels", STALE)], ["bare", "skill"]),
    ([("labels", "kind:unknown")], []),
]


def _expect_labels(wiki: Wiki, slug: str, *names: str) -> None:
    listed = pluck(wiki.http.get(wiki.url(slug, "/labels")).docs(), "name")
    expect(f"the labels listed for {slug}", listed).holds_exactly(names)
    expect(f"the labels on {slug}", wiki.read(slug).labels).holds_exactly(names)


def _write_labelled(wiki: Wiki, body: str) -> None:
    for slug, names in LABELLED.items():
        wiki.write(slug, body)
        if names:
            wiki.label(slug, *names)


@pytest.mark.requirement("WIKI-006")
def test_adding_labels_keeps_the_others(alice: Agent, wiki: Wiki) -> None:
    alice.create_labels(wiki.repo, SKILL, RELEASE, STALE)
    wiki.write("ops/deploy", "The same text")
    wiki.write("ops/alerts", "The same text")

    for names in ([SKILL], [RELEASE], [RELEASE]):
        wiki.http.post(wiki.url("ops/deploy", "/labels"), json={"labels": names}).expect_ok()

    _expect_labels(wiki, "ops/deploy", SKILL, RELEASE)
    _expect_labels(wiki, "ops/alerts")


@pytest.mark.requirement("WIKI-055")
def test_labels_are_replaced_removed_and_cleared(wiki: Wiki) -> None:
    for slug, names in (("deploy", [SKILL]), ("alerts", [SKILL, RELEASE, STALE])):
        wiki.write(slug, "Text")
        wiki.label(slug, *names)
    labels = wiki.url("deploy", "/labels")

    wiki.http.put(labels, json={"labels": [RELEASE, STALE]}).expect_ok()
    _expect_labels(wiki, "deploy", RELEASE, STALE)
    wiki.http.delete(f"{labels}/{segment(RELEASE)}").expect_ok()
    _expect_labels(wiki, "deploy", STALE)
    wiki.http.delete(labels).expect_ok()
    _expect_labels(wiki, "deploy")

    _expect_labels(wiki, "alerts", SKILL, RELEASE, STALE)


@pytest.mark.requirement("WIKI-056")
def test_an_edit_keeps_the_labels(wiki: Wiki) -> None:
    wiki.write("deploy", "Any day")
    wiki.label("deploy", SKILL)

    wiki.write("deploy", "Not on Fridays", sha=wiki.read("deploy").sha)

    _expect_labels(wiki, "deploy", SKILL)


@pytest.mark.requirement("WIKI-057")
def test_pages_use_the_labels_of_the_repository(wiki: Wiki) -> None:
    wiki.write("deploy", "Not on Fridays")
    wiki.label("deploy", "draft", "urgent")

    wiki.http.patch(f"{wiki.repo.path}/labels/draft", json={"new_name": "final"}).expect_ok()
    wiki.http.delete(f"{wiki.repo.path}/labels/urgent").expect_ok()

    _expect_labels(wiki, "deploy", "final")


@pytest.mark.requirement("WIKI-058")
def test_labels_filter_the_list(wiki: Wiki) -> None:
    _write_labelled(wiki, "Text")

    for pairs, wanted in FILTERS:
        listed = wiki.http.get(f"{wiki.base}/pages?{urlencode(pairs)}").docs()

        expect("the listed pages", pluck(listed, "slug")).holds_exactly(wanted)


@pytest.mark.requirement("WIKI-059")
def test_labels_filter_a_search(world: World, wiki: Wiki) -> None:
    word = world.word()
    _write_labelled(wiki, f"About {word}")
    with setting_up("WIKI-007"):
        world.eventually(lambda: expect("the hits", wiki.search(word)).holds_exactly(LABELLED))

    def expect_filtered() -> None:
        for pairs, wanted in FILTERS:
            answer = wiki.http.get(f"{wiki.base}/search?{urlencode([('q', word), *pairs])}").doc()
            expect("the hits", hit_slugs(answer)).holds_exactly(wanted)

    world.eventually(expect_filtered)
