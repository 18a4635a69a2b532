"""A page's revisions."""

from datetime import UTC, datetime, timedelta

import pytest

from conformance.checks.wiki.fixtures import unused_wiki  # noqa: F401
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.sharing import share
from conformance.client.wiki import Page, Wiki
from conformance.errors import setting_up
from conformance.model.levels import Level
from conformance.world.world import World

DRAFTS = ("Any day", "Not on Fridays", "Only on Mondays")


def _revise(wiki: Wiki, slug: str) -> None:
    """Take a page through DRAFTS, while another page changes in between."""
    page = wiki.write(slug, DRAFTS[0])
    for number, body in enumerate(DRAFTS[1:]):
        wiki.write(f"{slug}-{number}", "A decoy")
        page = wiki.write(slug, body, sha=page.sha)


def _body_at(wiki: Wiki, slug: str, ref: str) -> str:
    return Page.of(wiki.http.get(wiki.url(slug), params={"ref": ref}).doc()).body


@pytest.mark.requirement("WIKI-005")
def test_each_change_adds_one_revision_at_the_top(wiki: Wiki) -> None:
    known: list[str] = []
    guard: dict[str, str] = {}
    for number, body in enumerate(DRAFTS):
        guard = {"sha": wiki.write("deploy", body, **guard).sha}
        wiki.write(f"deploy-{number}", "A decoy")

        shas = pluck(wiki.http.get(wiki.url("deploy", "/history")).docs(), "sha")

        expect("the number of distinct revisions", len(set(shas))).equals(number + 1)
        expect("the revisions after the newest", shas[1:]).equals(known)
        known = shas


@pytest.mark.requirement("WIKI-031")
def test_old_revisions_are_readable(wiki: Wiki) -> None:
    _revise(wiki, "ops/deploy")

    bodies = [_body_at(wiki, "ops/deploy", ref) for ref in wiki.revisions("ops/deploy")]

    expect("the revisions' bodies", bodies).equals([*reversed(DRAFTS)])
    expect("the current body", wiki.read("ops/deploy").body).equals(DRAFTS[-1])


@pytest.mark.requirement("WIKI-032")
def test_a_revision_says_who_when_and_why(alice: Agent, bob: Agent, wiki: Wiki) -> None:
    share(wiki.repo, by=alice, to=bob, level=Level.WRITE)
    page = wiki.write("deploy", "Any day", message="Start the playbook")
    wiki.used_by(bob).write("deploy", "Not on Fridays", sha=page.sha, message="Learn from 障害")

    revisions = wiki.http.get(wiki.url("deploy", "/history")).docs()

    told = [(r.text("author.login"), r.text("message").strip()) for r in revisions]
    expect("the authors and messages", told).equals(
        [(bob.login, "Learn from 障害"), (alice.login, "Start the playbook")]
    )
    for revision in revisions:
        expect("a revision's date", revision.time("date")).satisfies(
            "to be within a day of now", lambda at: abs(datetime.now(UTC) - at) < timedelta(days=1)
        )


@pytest.mark.requirement("WIKI-033")
def test_deletion_keeps_the_history(wiki: Wiki) -> None:
    _revise(wiki, "deploy")
    before = wiki.revisions("deploy")

    wiki.delete("deploy")

    after = pluck(wiki.http.get(wiki.url("deploy", "/history")).docs(), "sha")
    expect("the revisions", after).contains(*before)
    expect("their bodies", [_body_at(wiki, "deploy", r) for r in before]).equals(
        [*reversed(DRAFTS)]
    )


@pytest.mark.requirement("WIKI-034")
def test_a_page_made_again_continues_its_history(wiki: Wiki) -> None:
    wiki.write("deploy", "Any day")
    wiki.label("deploy", "topic:release")
    wiki.delete("deploy")

    wiki.http.put(wiki.url("deploy"), json={"body": "Never"}).expect_ok()

    revisions = wiki.http.get(wiki.url("deploy", "/history")).docs()
    expect("the revisions' sizes", pluck(revisions, "body_size")).equals([5, 0, 7])
    expect("the labels", wiki.read("deploy").labels).holds_exactly([])


@pytest.mark.requirement("WIKI-035")
def test_a_ref_that_is_no_revision_is_refused(world: World, alice: Agent, wiki: Wiki) -> None:
    other = Wiki.of(world, alice)
    other.write("deploy", "In another wiki")
    wiki.write("deploy", "Any day")

    for ref in ("1" * 40, "no-such-revision", *other.revisions("deploy")):
        wiki.http.get(wiki.url("deploy"), params={"ref": ref}).expect_refusal()

    with setting_up("WIKI-031"):
        bodies = [_body_at(wiki, "deploy", ref) for ref in wiki.revisions("deploy")]
        expect("the true revisions", bodies).equals(["Any day"])


@pytest.mark.requirement("WIKI-036")
def test_an_old_revision_cannot_be_written(wiki: Wiki) -> None:
    _revise(wiki, "deploy")

    for ref in wiki.revisions("deploy"):
        wiki.http.put(wiki.url("deploy"), params={"ref": ref}, json={"body": "Never"}).expect(400)
        wiki.http.delete(wiki.url("deploy"), params={"ref": ref}).expect(400)

    expect("the body", wiki.read("deploy").body).equals(DRAFTS[-1])


@pytest.mark.requirement("WIKI-081")
def test_an_earlier_revision_has_the_present_labels(wiki: Wiki) -> None:
    first = wiki.write("deploy", DRAFTS[0])
    [commit] = wiki.revisions("deploy")
    wiki.write("deploy", DRAFTS[1])
    wiki.label("deploy", "topic:deploys")

    old = Page.of(wiki.http.get(wiki.url("deploy"), params={"ref": commit}).doc())

    expect("its sha and labels", [old.sha, sorted(old.labels)]).equals(
        [first.sha, ["topic:deploys"]]
    )


@pytest.mark.requirement("WIKI-082")
def test_every_revision_has_a_message(wiki: Wiki) -> None:
    def messages(slug: str) -> list[str]:
        return pluck(wiki.http.get(wiki.url(slug, "/history")).docs(), "message")

    wiki.write("rota", "Alice, then Bob")
    wiki.delete("rota")
    for message in messages("rota"):
        expect("the automatic message", message).contains("rota")

    wiki.write("deploy", DRAFTS[0])
    wiki.http.delete(wiki.url("deploy"), json={"message": "Out of date"}).expect_ok()
    expect("the deletion's message", messages("deploy")[0]).contains("Out of date")
