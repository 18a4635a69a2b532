"""No write silently undoes another."""

from functools import partial

import pytest

from conformance.checks.wiki.fixtures import unused_wiki  # noqa: F401
from conformance.client.doc import Doc, as_doc
from conformance.client.expect import expect
from conformance.client.wiki import Page, Wiki
from conformance.model.history import blob_sha
from conformance.world.world import World

WRITERS = 8


@pytest.mark.requirement("WIKI-015")
def test_the_current_sha_lets_a_write_through(wiki: Wiki) -> None:
    sha = wiki.write("deploy", "Draft 0").sha

    for body in ("Draft 1", "Draft 2"):
        page = wiki.http.put(wiki.url("deploy"), json={"body": body, "sha": sha}).doc()
        expect("the new sha", page.text("sha")).differs_from(sha)
        expect("the body", wiki.read("deploy").body).equals(body)
        sha = page.text("sha")
        wiki.write(f"after-{sha}", "Another page changes meanwhile")


@pytest.mark.requirement("WIKI-016")
def test_a_stale_sha_conflicts(wiki: Wiki) -> None:
    old = wiki.write("deploy", "Any day")
    current = wiki.write("deploy", "Not on Fridays", sha=old.sha)
    other = wiki.write("rollback", "Another page")

    for sha in (old.sha, other.sha):
        wiki.http.put(wiki.url("deploy"), json={"body": "Only Mondays", "sha": sha}).expect(409)

    expect("the page", wiki.read("deploy")).equals(current)


@pytest.mark.requirement("WIKI-016")
def test_a_stale_sha_does_not_revive_a_deleted_page(wiki: Wiki) -> None:
    page = wiki.write("deploy", "Any day")
    wiki.delete("deploy")

    wiki.http.put(wiki.url("deploy"), json={"body": "Only Mondays", "sha": page.sha}).expect(409)

    expect("the page", wiki.find("deploy")).equals(None)


@pytest.mark.requirement("WIKI-017")
def test_one_of_many_writers_wins(world: World, wiki: Wiki) -> None:
    page = wiki.write("deploy", "Any day")
    for race in range(world.effort(smoke=1, standard=3, deep=20)):
        drafts = [{"body": f"Race {race}, writer {n}", "sha": page.sha} for n in range(WRITERS)]

        replies = world.at_once(
            [partial(wiki.http.put, wiki.url("deploy"), json=d) for d in drafts]
        )

        won = [d["body"] for d, reply in zip(drafts, replies, strict=True) if reply.ok]
        expect("the number of writers who succeeded", len(won)).equals(1)
        for reply in replies:
            if not reply.ok:
                reply.expect(409)
        page = wiki.read("deploy")
        expect("the body", page.body).equals(won[0])


@pytest.mark.requirement("WIKI-018")
def test_writers_of_different_pages_all_land(world: World, wiki: Wiki) -> None:
    wanted: dict[str, str] = {}
    # The first race is also for the wiki's first commit.
    for race in range(world.effort(smoke=1, standard=2, deep=10)):
        pages = {f"race-{race}/writer-{n}": f"Text {race}.{n}" for n in range(WRITERS)}
        writes = [partial(wiki.http.put, wiki.url(s), json={"body": b}) for s, b in pages.items()]

        for reply in world.at_once(writes):
            reply.expect_ok()
        wanted |= pages

    expect("the wiki", wiki.bodies()).equals(wanted)


@pytest.mark.requirement("WIKI-019")
@pytest.mark.parametrize("form", ['"{}"', "{}"], ids=["quoted", "bare"])
def test_if_match_guards_a_write(wiki: Wiki, form: str) -> None:
    guard = {"If-Match": form.format(wiki.write("deploy", "Any day").sha)}

    wiki.http.put(wiki.url("deploy"), json={"body": "Not on Fridays"}, headers=guard).expect_ok()
    wiki.http.put(wiki.url("deploy"), json={"body": "Only Mondays"}, headers=guard).expect(409, 412)

    expect("the body", wiki.read("deploy").body).equals("Not on Fridays")


@pytest.mark.requirement("WIKI-020")
def test_a_conflict_shows_the_current_page(wiki: Wiki) -> None:
    old = wiki.write("deploy", "Any day")
    current = wiki.write("deploy", "Not on Fridays", sha=old.sha)

    def conflict() -> Doc:
        stale = {"body": "Only Mondays", "sha": old.sha}
        return as_doc(wiki.http.put(wiki.url("deploy"), json=stale).expect_refusal().json())

    expect("the current page", Page.of(conflict().doc("current_page"))).equals(current)
    wiki.delete("deploy")
    expect("the current page, once deleted", conflict()["current_page"]).equals(None)


@pytest.mark.requirement("WIKI-021")
def test_an_unclear_precondition_is_invalid(wiki: Wiki) -> None:
    page = wiki.write("deploy", "Any day")
    put, other = partial(wiki.http.put, wiki.url("deploy")), blob_sha("Other")

    for header in ("*", f'W/"{page.sha}"', f'"{page.sha}", "{other}"', '""'):
        put(json={"body": "Never"}, headers={"If-Match": header}).expect(422)
    put(json={"body": "Never", "sha": page.sha}, headers={"If-Match": other}).expect(422)

    expect("the page", wiki.read("deploy")).equals(page)
