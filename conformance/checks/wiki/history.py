"""A page's revisions."""

import pytest

from conformance.checks.wiki.fixtures import common_wiki, unused_wiki  # noqa: F401
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_offered
from conformance.client.wiki import Page, Wiki
from conformance.errors import holding_to, setting_up
from conformance.world.world import World

DRAFTS = ("Any day", "Not on Fridays", "Only on Mondays")


def _revise(wiki: Wiki, slug: str) -> None:

    page = wiki.write(slug, DRAFTS[0])
    for body in DRAFTS[1:]:
        page = wiki.write(slug, body, sha=page.sha)


def _body_at(wiki: Wiki, slug: str, ref: str) -> str:
    return Page.of(wiki.http.get(wiki.url(slug), params={"ref": ref}).doc()).body


@pytest.mark.requirement("WIKI-033")
def test_deletion_keeps_the_history(world: World, scrap: Wiki) -> None:
    slug = world.name()
    _revise(scrap, slug)
    before = scrap.revisions(slug)

    scrap.delete(slug)

    after = pluck(scrap.http.get(scrap.url(slug, "/history")).docs(), "sha")
    expect("the revisions", after).contains(*before)
    expect("their bodies", [_body_at(scrap, slug, r) for r in before]).equals([*reversed(DRAFTS)])


@pytest.mark.requirement("WIKI-034", "WIKI-903")
def test_a_page_made_again_continues_its_history(world: World, scrap: Wiki) -> None:
    slug = world.name()
    scrap.write(slug, "Any day")
    scrap.label(slug, "topic:release")
    scrap.delete(slug)

    scrap.http.put(scrap.url(slug), json={"body": "Never"}).expect_ok()

    revisions = scrap.http.get(scrap.url(slug, "/history")).docs()
    expect("the number of revisions", len(revisions)).equals(3)
    for revision, size in zip(revisions, (5, 0, 7), strict=True):
        expect_offered("WIKI-903", revision, {"body_size": size})
    expect("the labels", scrap.read(slug).labels).holds_exactly([])


@pytest.mark.requirement("WIKI-035")
def test_a_ref_that_is_no_revision_is_refused(world: World, alice: Agent, wiki: Wiki) -> None:
    other = Wiki.of(world, alice)
    other.write("deploy", "Any day", message="In another wiki")  # Both have the blob.
    wiki.write("deploy", "Any day")

    for ref in ("1" * 40, "no-such-revision", *other.revisions("deploy")):
        wiki.http.get(wiki.url("deploy"), params={"ref": ref}).expect_refusal()

    with setting_up("WIKI-031"):
        bodies = [_body_at(wiki, "deploy", ref) for ref in wiki.revisions("deploy")]
        expect("the true revisions", bodies).equals(["Any day"])


@pytest.mark.requirement("WIKI-036")
def test_an_old_revision_cannot_be_written(world: World, scrap: Wiki) -> None:
    slug = world.name()
    _revise(scrap, slug)

    with setting_up("WIKI-005"):
        expect("the number of revisions", len(revisions := scrap.revisions(slug))).equals(
            len(DRAFTS)
        )

    for ref in revisions[::2]:
        scrap.http.put(scrap.url(slug), params={"ref": ref}, json={"body": "Never"}).expect(400)
        scrap.http.delete(scrap.url(slug), params={"ref": ref}).expect(400)

    expect("the body", scrap.read(slug).body).equals(DRAFTS[-1])


@pytest.mark.requirement("WIKI-081", "WIKI-903")
def test_an_earlier_revision_has_the_present_labels(world: World, scrap: Wiki) -> None:
    slug = world.name()
    first = scrap.write(slug, DRAFTS[0])
    [commit] = scrap.revisions(slug)
    scrap.write(slug, DRAFTS[1])
    scrap.label(slug, "topic:deploys")

    old = Page.of(scrap.http.get(scrap.url(slug), params={"ref": commit}).doc())

    with holding_to("WIKI-903"):
        expect("its sha", old.sha).is_one_of(first.sha, commit)
    expect("its sha and labels", [old.sha, sorted(old.labels)]).equals(
        [first.sha, ["topic:deploys"]]
    )


@pytest.mark.requirement("WIKI-082")
def test_every_revision_has_a_message(wiki: Wiki) -> None:
    def messages(slug: str) -> list[str]:
        return pluck(wiki.http.get(wiki.url(slug, "/history")).docs(), "message")

    wiki.write("rota", "Alice, then Bob")
    wiki.delete("rota")
    expect("whether each names the page", ["rota" in it for it in messages("rota")]).equals(
        [True] * 2
    )

    wiki.write("deploy", DRAFTS[0])
    wiki.http.delete(wiki.url("deploy"), json={"message": "Out of date"}).expect_ok()
    expect("the deletion's message", messages("deploy")[0]).contains("Out of date")
