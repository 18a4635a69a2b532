"""No write silently undoes another."""

from functools import partial

import pytest

from conformance.checks.wiki.fixtures import common_wiki, unused_wiki  # noqa: F401
from conformance.client.doc import Doc, as_doc
from conformance.client.expect import expect
from conformance.client.wiki import Page, Wiki
from conformance.errors import holding_to
from conformance.model.files import blob_sha
from conformance.world.world import World

WRITERS = 8


@pytest.mark.requirement("WIKI-016")
def test_a_stale_sha_conflicts(wiki: Wiki) -> None:
    old = wiki.write("deploy", "Any day")
    current = wiki.write("deploy", "Not on Fridays", sha=old.sha)
    other = wiki.write("rollback", "Another page")

    for sha in (old.sha, other.sha):
        wiki.http.put(wiki.url("deploy"), json={"body": "Only Mondays", "sha": sha}).expect(409)

    expect("the page", wiki.read("deploy")).equals(current)

    wiki.delete("deploy")
    wiki.http.put(wiki.url("deploy"), json={"body": "Revived", "sha": current.sha}).expect(409)
    expect("the deleted page", wiki.find("deploy")).equals(None)


@pytest.mark.requirement("WIKI-017")
def test_one_of_many_writers_wins(world: World, scrap: Wiki) -> None:
    slug = world.name()
    page = scrap.write(slug, "Any day")
    for race in range(world.effort(smoke=1, standard=2, deep=20)):
        drafts = [{"body": f"Race {race}, writer {n}", "sha": page.sha} for n in range(WRITERS)]

        replies = world.at_once([partial(scrap.http.put, scrap.url(slug), json=d) for d in drafts])

        won = [d["body"] for d, reply in zip(drafts, replies, strict=True) if reply.ok]
        expect("the number of writers who succeeded", len(won)).equals(1)
        for reply in replies:
            if not reply.ok:
                reply.expect(409)
        page = scrap.read(slug)
        expect("the body", page.body).equals(won[0])


@pytest.mark.requirement("WIKI-018")
def test_writers_of_different_pages_all_land(world: World, wiki: Wiki) -> None:
    wanted: dict[str, str] = {}
    # The first race is also for the wiki's first commit.
    for race in range(world.effort(smoke=1, standard=1, deep=10)):
        pages = {f"race-{race}/writer-{n}": f"Text {race}.{n}" for n in range(WRITERS)}
        writes = [partial(wiki.http.put, wiki.url(s), json={"body": b}) for s, b in pages.items()]

        for reply in world.at_once(writes):
            reply.expect_ok()
        wanted |= pages

    expect("the wiki", wiki.bodies()).equals(wanted)


@pytest.mark.requirement("WIKI-019")
def test_if_match_guards_a_write(world: World, scrap: Wiki) -> None:
    slug = world.name()
    for form in ('"{}"', "{}"):
        guard = {"If-Match": form.format(scrap.write(slug, "Any day").sha)}

        scrap.http.put(scrap.url(slug), json={"body": "Not on Fridays"}, headers=guard).expect_ok()
        scrap.http.put(scrap.url(slug), json={"body": "Only Mondays"}, headers=guard).expect(
            409, 412
        )

        expect("the body", scrap.read(slug).body).equals("Not on Fridays")


@pytest.mark.requirement("WIKI-020", "WIKI-904")
def test_a_conflict_shows_the_current_page(world: World, scrap: Wiki) -> None:
    slug = world.name()
    old = scrap.write(slug, "Any day")
    current = scrap.write(slug, "Not on Fridays", sha=old.sha)

    def conflict() -> Doc:
        stale = {"body": "Only Mondays", "sha": old.sha}
        return as_doc(scrap.http.put(scrap.url(slug), json=stale).expect_refusal().json())

    shown = Page.of(conflict().doc("current_page"))
    with holding_to("WIKI-904"):
        expect("the current page", shown).equals(current)
    scrap.delete(slug)
    expect("the current page, once deleted", conflict()["current_page"]).equals(None)


@pytest.mark.requirement("WIKI-021")
def test_an_unclear_precondition_is_invalid(world: World, scrap: Wiki) -> None:
    slug = world.name()
    page = scrap.write(slug, "Any day")
    put, other = partial(scrap.http.put, scrap.url(slug)), blob_sha("Other")

    for header in ("*", f'W/"{page.sha}"', f'"{page.sha}", "{other}"', '""'):
        put(json={"body": "Never"}, headers={"If-Match": header}).expect(422)
    put(json={"body": "Never", "sha": page.sha}, headers={"If-Match": other}).expect(422)

    expect("the page", scrap.read(slug)).equals(page)
