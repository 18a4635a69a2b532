"""Writing, reading, listing and deleting pages."""

import pytest

from conformance.checks.wiki.fixtures import common_wiki, unused_wiki  # noqa: F401
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.sharing import share
from conformance.client.things import Repo
from conformance.client.wiki import Page, Wiki
from conformance.errors import holding_to
from conformance.model.files import blob_sha
from conformance.model.levels import Level
from conformance.model.texts import MILD
from conformance.world.world import World


@pytest.mark.requirement("WIKI-001")
def test_writing_creates_a_page(world: World, scrap: Wiki) -> None:
    slug = world.name()
    page = scrap.http.put(scrap.url(slug), json={"body": "Freeze on Fridays\n"}).doc()

    expect("the slug", page.text("slug")).equals(slug)
    expect("the body", page.text("body")).equals("Freeze on Fridays\n")
    expect("the sha", page.text("sha")).differs_from("")
    stored = scrap.read(slug)
    expect("the stored body", stored.body).equals("Freeze on Fridays\n")
    expect("the sha that the write returned", page.text("sha")).equals(stored.sha)


@pytest.mark.requirement("WIKI-022")
def test_a_write_without_a_precondition_overwrites(world: World, scrap: Wiki) -> None:
    slug = world.name()
    for body in ("Any day", "Not on Fridays"):
        scrap.http.put(scrap.url(slug), json={"body": body}).expect(200)

    expect("the body", scrap.read(slug).body).equals("Not on Fridays")


@pytest.mark.requirement("WIKI-023")
def test_the_sha_names_the_blob(world: World, scrap: Wiki) -> None:
    slug = world.name()
    written = scrap.write(slug, MILD)

    expect("the sha in the reply", written.sha).equals(blob_sha(MILD))
    expect("the sha when read", scrap.read(slug).sha).equals(written.sha)


@pytest.mark.requirement("WIKI-028")
def test_a_missing_page_is_not_found(world: World, alice: Agent, wiki: Wiki) -> None:
    Wiki.of(world, alice).write("deploy", "In another wiki")
    wiki.http.get(wiki.url("deploy")).expect(404)
    wiki.write("deploy-old", "A longer slug")

    wiki.http.get(wiki.url("deploy")).expect(404)


@pytest.mark.requirement("WIKI-029")
def test_the_list_is_ordered_and_paged(wiki: Wiki) -> None:
    for slug in ("ops/deploy", "ops/rollback", "ops/alerts"):
        wiki.write(slug, "Text")

    first = wiki.http.get(f"{wiki.base}/pages", params={"per_page": 2})

    expect("the first part", pluck(first.docs(), "slug")).equals(["ops/alerts", "ops/deploy"])
    expect("the links", first.links).contains("next")
    second = wiki.http.get(first.links["next"])
    expect("the second part", pluck(second.docs(), "slug")).equals(["ops/rollback"])
    expect("the last part's links", second.links).lacks("next")


@pytest.mark.requirement("WIKI-037")
def test_a_malformed_write_loses_nothing(world: World, scrap: Wiki) -> None:
    slug = world.name()
    scrap.write(slug, "Not on Fridays")

    for content in (b'{"body": "Any d', b'{"body": 7}', b'{"body": ["Any day"]}', b"[]"):
        scrap.http.put(scrap.url(slug), content=content).expect_refusal()

    expect("the body", scrap.read(slug).body).equals("Not on Fridays")


@pytest.mark.requirement("WIKI-038")
def test_a_page_says_who_changed_it_and_where_it_is(alice: Agent, bob: Agent, wiki: Wiki) -> None:
    share(wiki.repo, by=alice, to=bob, level=Level.WRITE)
    first = wiki.write("ops/deploy", "Any day")
    wiki.used_by(bob).write("ops/deploy", "Not on Fridays", sha=first.sha)

    page = wiki.http.get(wiki.url("ops/deploy")).doc()

    expect("the last author", page.text("last_author.login")).equals(bob.login)
    expect("the year of the change", page.time("updated_at").year).satisfies(
        "to be no placeholder", lambda year: year > 2000
    )
    expect("the page at its url", Page.of(wiki.http.get(page.text("url")).doc())).equals(
        Page.of(page)
    )


@pytest.mark.requirement("WIKI-039")
def test_an_etag_holds_until_the_page_changes(world: World, scrap: Wiki) -> None:
    slug = world.name()
    page = scrap.write(slug, "Any day")
    reply = scrap.http.get(scrap.url(slug)).expect_ok()
    if "etag" not in reply.headers:
        raise reply.violation("an ETag header")
    cached = {"If-None-Match": reply.headers["etag"]}

    scrap.http.get(scrap.url(slug), headers=cached).expect(304)
    scrap.write(slug, "Not on Fridays", sha=page.sha)
    scrap.http.get(scrap.url(slug), headers=cached).expect(200)


@pytest.mark.requirement("WIKI-040")
def test_a_wiki_goes_with_its_repository(world: World, alice: Agent, wiki: Wiki) -> None:
    wiki.write("deploy", "Not on Fridays")

    renamed = Repo.of(alice.http.patch(wiki.repo.path, json={"name": world.name()}).doc())
    expect("the wiki", Wiki.of(world, alice, renamed).bodies()).equals({"deploy": "Not on Fridays"})

    alice.http.delete(renamed.path).expect_ok()
    successor = Wiki.of(world, alice, alice.create_repo(name=renamed.name, has_wiki=True))
    successor.write("home", "A fresh start")
    expect("the new wiki", successor.bodies()).equals({"home": "A fresh start"})
    successor.http.get(successor.url("deploy")).expect(404)


@pytest.mark.requirement("WIKI-086", "WIKI-902")
def test_a_missing_page_cannot_be_changed(wiki: Wiki) -> None:
    page = wiki.write("deploy", "Any day")
    move = {"new_slug": "moved", "if_match": page.sha}

    replies = [
        wiki.http.delete(wiki.url("missing")),
        wiki.http.put(wiki.url("missing", "/labels"), json={"labels": []}),
        wiki.http.post(wiki.url("missing", "/move"), json=move),
    ]

    bodies = wiki.bodies()
    with holding_to("WIKI-902"):
        expect("the wiki", bodies).equals({"deploy": "Any day"})
    for reply in replies:
        reply.expect(404)
    for overview in ("pages", "tree"):
        wiki.http.get(f"{wiki.base}/{overview}", params={"path": "Not a slug"}).expect(422)
