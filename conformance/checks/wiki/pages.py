"""Writing, reading, listing and deleting pages."""

import pytest

from conformance.checks.wiki.fixtures import unused_wiki  # noqa: F401
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.sharing import share
from conformance.client.things import Repo
from conformance.client.wiki import Page, Wiki
from conformance.model.history import blob_sha
from conformance.model.levels import Level
from conformance.world.world import World

BODIES = {
    "crlf": "one\r\ntwo\r\n\rthree",
    "blank-ends": "\n\n  indented\t \n\n\n",
    "byte-order-mark": "\ufeff# Title\n",
    "scripts": "部署は金曜に凍結 🐞 e\u0301 \u00e9 שלום",
    "markup": '---\ntitle: x\n---\n<script>"&amp;"</script> {{ 7 * 7 }} %s \\n',
    "large": "".join(f"Step {n:06} of the playbook\n" for n in range(18_000)),
}


@pytest.mark.requirement("WIKI-001")
def test_writing_creates_a_page(wiki: Wiki) -> None:
    page = wiki.http.put(wiki.url("deploy"), json={"body": "Freeze on Fridays\n"}).doc()

    expect("the slug", page.text("slug")).equals("deploy")
    expect("the body", page.text("body")).equals("Freeze on Fridays\n")
    expect("the sha", page.text("sha")).differs_from("")
    stored = wiki.read("deploy")
    expect("the stored body", stored.body).equals("Freeze on Fridays\n")
    expect("the sha that the write returned", page.text("sha")).equals(stored.sha)


@pytest.mark.requirement("WIKI-002")
def test_reading_returns_what_was_last_written(wiki: Wiki) -> None:
    first = wiki.write("deploy", "Any day")
    wiki.read("deploy")  # Fills whatever cache there is.
    written = wiki.write("deploy", "Not on Fridays", sha=first.sha)
    wiki.write("rollback", "A decoy")

    page = wiki.http.get(wiki.url("deploy")).doc()

    expect("the page", Page.of(page)).equals(
        Page("deploy", "Not on Fridays", written.sha, frozenset())
    )
    expect("the title", page.text("title")).differs_from("")


@pytest.mark.requirement("WIKI-003")
def test_the_list_yields_each_page_once(world: World, alice: Agent, wiki: Wiki) -> None:
    Wiki.of(world, alice).write("elsewhere", "A decoy")
    expect("an unused wiki's pages", wiki.slugs()).equals([])
    slugs = ["deploy", "alerts", "rollback", "oncall", "builds"]
    for slug in slugs:
        wiki.write(slug, f"About {slug}")

    listed: list[str] = []
    for number in range(1, len(slugs) + 1):
        part = wiki.http.get(f"{wiki.base}/pages", params={"per_page": 2, "page": number}).docs()
        listed += pluck(part, "slug")
        if len(part) != 2:  # The last part, or the whole list from a server that does not page.
            break

    expect("the listed pages", listed).holds_exactly(slugs)


@pytest.mark.requirement("WIKI-004")
def test_deleting_removes_one_page(wiki: Wiki) -> None:
    for slug in ("deploy", "deploy-old", "rollback"):
        wiki.write(slug, "The same text")

    wiki.http.delete(wiki.url("deploy")).expect_ok()

    wiki.http.get(wiki.url("deploy")).expect(404)
    expect("the wiki", wiki.bodies()).equals(
        {"deploy-old": "The same text", "rollback": "The same text"}
    )


@pytest.mark.requirement("WIKI-014")
@pytest.mark.parametrize("kind", BODIES)
def test_a_body_is_stored_verbatim(wiki: Wiki, kind: str) -> None:
    wiki.http.put(wiki.url("notes"), json={"body": BODIES[kind]}).expect_ok()

    expect("the body", wiki.read("notes").body).equals(BODIES[kind])


@pytest.mark.requirement("WIKI-022")
def test_a_write_without_a_precondition_overwrites(wiki: Wiki) -> None:
    for body in ("Any day", "Not on Fridays"):
        wiki.http.put(wiki.url("deploy"), json={"body": body}).expect(200)

    expect("the body", wiki.read("deploy").body).equals("Not on Fridays")


@pytest.mark.requirement("WIKI-023")
def test_the_sha_names_the_blob(wiki: Wiki) -> None:
    written = wiki.write("deploy", BODIES["scripts"])

    expect("the sha in the reply", written.sha).equals(blob_sha(BODIES["scripts"]))
    expect("the sha when read", wiki.read("deploy").sha).equals(written.sha)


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


@pytest.mark.requirement("WIKI-030")
def test_a_path_narrows_the_list(wiki: Wiki) -> None:
    for slug in ("home", "ops/deploy", "ops/db/backup", "ops-old/deploy", "team/ops/rota"):
        wiki.write(slug, "Text")

    def listed(**params: str) -> list[str]:
        return pluck(wiki.http.get(f"{wiki.base}/pages", params=params).docs(), "slug")

    expect("the pages below ops", listed(path="ops")).holds_exactly(["ops/deploy", "ops/db/backup"])
    expect("those directly below", listed(path="ops", recursive="false")).equals(["ops/deploy"])


@pytest.mark.requirement("WIKI-037")
def test_a_malformed_write_loses_nothing(wiki: Wiki) -> None:
    wiki.write("deploy", "Not on Fridays")

    for content in (b'{"body": "Any d', b'{"body": 7}', b'{"body": ["Any day"]}', b"[]"):
        wiki.http.put(wiki.url("deploy"), content=content).expect_refusal()

    expect("the body", wiki.read("deploy").body).equals("Not on Fridays")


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
def test_an_etag_holds_until_the_page_changes(wiki: Wiki) -> None:
    page = wiki.write("deploy", "Any day")
    reply = wiki.http.get(wiki.url("deploy")).expect_ok()
    if "etag" not in reply.headers:
        raise reply.violation("an ETag header")
    cached = {"If-None-Match": reply.headers["etag"]}

    wiki.http.get(wiki.url("deploy"), headers=cached).expect(304)
    wiki.write("deploy", "Not on Fridays", sha=page.sha)
    wiki.http.get(wiki.url("deploy"), headers=cached).expect(200)


@pytest.mark.requirement("WIKI-040")
def test_a_wiki_follows_a_rename(world: World, alice: Agent, wiki: Wiki) -> None:
    wiki.write("deploy", "Not on Fridays")

    renamed = Repo.of(alice.http.patch(wiki.repo.path, json={"name": world.name()}).doc())

    expect("the wiki", Wiki.of(world, alice, renamed).bodies()).equals({"deploy": "Not on Fridays"})


@pytest.mark.requirement("WIKI-040")
def test_a_wiki_goes_with_its_repository(world: World, alice: Agent, wiki: Wiki) -> None:
    wiki.write("deploy", "Not on Fridays")
    alice.http.delete(wiki.repo.path).expect_ok()

    successor = Wiki.of(world, alice, alice.create_repo(name=wiki.repo.name, has_wiki=True))

    successor.write("home", "A fresh start")
    expect("the new wiki", successor.bodies()).equals({"home": "A fresh start"})
    successor.http.get(successor.url("deploy")).expect(404)


@pytest.mark.requirement("WIKI-086")
def test_a_missing_page_cannot_be_changed(wiki: Wiki) -> None:
    page = wiki.write("deploy", "Any day")
    move = {"new_slug": "moved", "if_match": page.sha}

    wiki.http.delete(wiki.url("missing")).expect(404)
    wiki.http.put(wiki.url("missing", "/labels"), json={"labels": []}).expect(404)
    wiki.http.post(wiki.url("missing", "/move"), json=move).expect(404)
    for overview in ("pages", "tree"):
        wiki.http.get(f"{wiki.base}/{overview}", params={"path": "Not a slug"}).expect(422)

    expect("the wiki", wiki.bodies()).equals({"deploy": "Any day"})
