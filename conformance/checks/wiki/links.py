"""Backlinks, and pages that cite memories."""

import pytest

from conformance.checks.wiki.fixtures import unused_wiki  # noqa: F401
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.things import Memory
from conformance.client.wiki import Wiki
from conformance.errors import holding_to, setting_up
from conformance.world.world import World


def _backlinks(wiki: Wiki, slug: str) -> list[str]:
    return pluck(wiki.http.get(wiki.url(slug, "/backlinks")).docs(), "slug")


@pytest.mark.requirement("WIKI-052")
def test_backlinks_follow_their_pages(wiki: Wiki) -> None:
    wiki.write("deploy", "Not on Fridays")
    pages = {slug: wiki.write(slug, "See [[deploy]]") for slug in ("edited", "deleted", "moved")}
    late = wiki.write("late", "No link yet")
    with setting_up("WIKI-009"):
        expect("the backlinks", _backlinks(wiki, "deploy")).holds_exactly(pages)

    wiki.write("edited", "No link now", sha=pages["edited"].sha)
    wiki.delete("deleted")
    wiki.move(pages["moved"], "arrived")
    wiki.write("late", "See [[deploy]]", sha=late.sha)

    expect("the backlinks", _backlinks(wiki, "deploy")).holds_exactly(["arrived", "late"])


@pytest.mark.requirement("WIKI-053")
def test_which_forms_are_links(wiki: Wiki) -> None:
    links = {
        "anchor": "[a](deploy#steps)",
        "suffix": "[a](deploy.md)",
        "rooted": "[a](/deploy)",
        "ops/dotted": "[a](./deploy)",
    }
    others = {"image": "![a](deploy)", "url": "[a](https://example.com/deploy)"}
    for slug, body in {"deploy": "Not on Fridays", **links, **others}.items():
        wiki.write(slug, body)

    expect("the backlinks", _backlinks(wiki, "deploy")).holds_exactly(links)


@pytest.mark.requirement("WIKI-054", "WIKI-903")
def test_a_citing_page_is_in_the_timeline(world: World, alice: Agent, wiki: Wiki) -> None:
    other, cited = (alice.remember(wiki.repo, title) for title in ("A decoy", "No Friday deploys"))

    wiki.write("ops/deploy", f"Decided in #{cited.number}.")

    def citing(memory: Memory) -> list[str]:
        events = alice.http.get(f"{memory.path}/timeline").docs()
        references = (event for event in events if event.get("event") == "cross-referenced")
        return pluck(references, "source.wiki_page.slug")

    world.eventually(lambda: expect("the citing pages", citing(cited)).equals(["ops/deploy"]))
    invented = citing(other)
    with holding_to("WIKI-903"):
        expect("the pages citing another issue", invented).equals([])
