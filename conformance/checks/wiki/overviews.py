"""The tree, the catalog and batches: how an agent finds its way in few requests."""

import pytest

from conformance.checks.wiki.fixtures import common_wiki, unused_wiki  # noqa: F401
from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.expect import expect
from conformance.client.observe import expect_offered
from conformance.client.reply import Reply
from conformance.client.things import Repo
from conformance.client.wiki import Wiki
from conformance.errors import holding_to
from conformance.world.world import World

SLUGS = ("about", "ops/alerts", "ops/db/backup", "ops/deploy", "team/rota")


@pytest.fixture
def handbook(world: World, alice: Agent) -> Wiki:
    def make() -> Repo:
        wiki = Wiki.of(world, alice)
        for slug in SLUGS:
            wiki.write(slug, f"手順 for {slug}")
        return wiki.repo

    return Wiki.of(world, alice, world.shared("handbook", make))


def _batch(wiki: Wiki, *slugs: str, **options: object) -> Reply:
    return wiki.http.post(f"{wiki.base}/pages/batch", json={"slugs": slugs, **options})


@pytest.mark.requirement("WIKI-066")
def test_the_tree_lists_direct_children(handbook: Wiki) -> None:
    def children(**params: str) -> list[tuple[str, str]]:
        entries = handbook.http.get(f"{handbook.base}/tree", params=params).docs()
        return [(entry["kind"], entry["path"]) for entry in entries]

    expect("the top", children()).equals(
        [("directory", "ops"), ("directory", "team"), ("page", "about")]
    )
    expect("the children of ops", children(path="ops")).equals(
        [("directory", "ops/db"), ("page", "ops/alerts"), ("page", "ops/deploy")]
    )


@pytest.mark.requirement("WIKI-067")
def test_the_catalog_shows_the_whole_wiki(handbook: Wiki) -> None:
    handbook.label("ops/deploy", "kind:skill")

    def catalog(**params: str) -> Doc:
        return handbook.http.get(f"{handbook.base}/catalog", params=params).doc()

    whole = catalog()
    expect("the pages", pluck(whole.docs("pages"), "slug")).holds_exactly(SLUGS)
    expect("their count", whole.number("total_count")).equals(len(SLUGS))
    expect("the tree", pluck(whole.docs("tree"), "path")).contains("ops", "team", "about")
    expect("the labels", whole["labels"]).contains("kind:skill")
    for filters, slug in (
        ({"labels": "kind:skill"}, "ops/deploy"),
        ({"path": "team"}, "team/rota"),
    ):
        expect("the pages", pluck(catalog(**filters).docs("pages"), "slug")).equals([slug])


@pytest.mark.requirement("WIKI-068", "WIKI-903")
def test_a_batch_returns_what_was_asked_for(handbook: Wiki) -> None:
    answer = _batch(handbook, "team/rota", "missing", "about", "team/rota").doc()

    expect("the pages", [(item["slug"], item["body"]) for item in answer.docs("items")]).equals(
        [("team/rota", "手順 for team/rota"), ("about", "手順 for about")]
    )
    expect_offered("WIKI-903", answer, {"missing": ["missing"]})


@pytest.mark.requirement("WIKI-069", "WIKI-903")
def test_a_batch_has_limits(scrap: Wiki) -> None:
    scrap.write("long", "手順書です")
    scrap.write("short", "手順")

    items = _batch(scrap, "long", "short", body_limit=2).doc().docs("items")

    cut = [(item["body"], bool(item.get("body_truncated"))) for item in items]
    with holding_to("WIKI-903"):
        expect("the long body, and whether it is cut", cut[:1]).lacks(("手順", False))
    expect("the bodies, and whether they are cut", cut).equals([("手順", True), ("手順", False)])
    _batch(scrap, *(f"page-{n}" for n in range(50))).expect_ok()
    _batch(scrap, *(f"page-{n}" for n in range(51))).expect(422)
    _batch(scrap).expect(422)
    _batch(scrap, "long", body_limit=100_001).expect(422)


@pytest.mark.requirement("WIKI-078", "WIKI-903")
def test_the_tree_and_a_batch_can_look_back(wiki: Wiki) -> None:
    page = wiki.write("deploy", "Any day")
    [earlier] = wiki.revisions("deploy")
    now = [wiki.write("deploy", "Not on Fridays"), wiki.write("rota", "Alice, then Bob")]

    entries = wiki.http.get(f"{wiki.base}/tree", params={"ref": earlier}).docs()
    batch = _batch(wiki, "deploy", ref=earlier).doc().docs("items")

    tree, bodies = [(it["path"], it["sha"]) for it in entries], pluck(batch, "body")
    with holding_to("WIKI-903"):  # A backend that knows no `ref` shows the present.
        expect("the tree", sorted(tree)).is_one_of(
            [("deploy", page.sha)], [(it.slug, it.sha) for it in now]
        )
        expect("the batch's bodies", bodies).is_one_of([page.body], [now[0].body])
    expect("the tree", tree).equals([("deploy", page.sha)])
    expect("the batch's bodies", bodies).equals([page.body])


@pytest.mark.requirement("WIKI-079", "WIKI-903")
def test_a_batch_includes_backlinks_when_asked(wiki: Wiki) -> None:
    wiki.write("deploy", "Any day")
    wiki.write("home", "See [[deploy]]")

    reply = _batch(wiki, "deploy", "home", include=["backlinks", "backlink_count"])

    pages = reply.doc().docs("items")
    counts = [page.number("backlink_count") for page in pages]
    linking = pluck(pages[0].docs("backlinks"), "slug")
    with holding_to("WIKI-903"):
        expect("the counts", counts).equals([1, 0])
        expect("the backlinks", linking).equals(["home"])
