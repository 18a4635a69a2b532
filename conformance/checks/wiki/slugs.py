"""What may name a page."""

import pytest

from conformance.checks.git.tricks import expect_turned_away
from conformance.checks.wiki.fixtures import common_wiki, unused_wiki  # noqa: F401
from conformance.client.expect import expect
from conformance.client.wiki import Wiki

TRICKS = (
    "../escape",
    "ops/../../escape",
    "ops/../home",
    "./home",
    "/escape",
    ".git/escape",
    "..\\escape",
    "home\0escape",
)


def _expect_distinct_pages(wiki: Wiki, *slugs: str) -> None:
    for slug in slugs:
        page = wiki.http.put(wiki.url(slug), json={"body": f"About {slug}"}).doc()
        expect("the slug", page.text("slug")).equals(slug)

    expect("the listed slugs", wiki.slugs()).holds_exactly(slugs)
    for slug in slugs:
        page = wiki.http.get(wiki.url(slug)).doc()
        expect("the slug", page.text("slug")).equals(slug)
        expect("the body", page.text("body")).equals(f"About {slug}")


@pytest.mark.requirement("WIKI-012")
def test_nested_slugs_name_distinct_pages(wiki: Wiki) -> None:
    _expect_distinct_pages(wiki, "deploy", "ops/deploy", "dev/deploy", "ops-deploy", "a/b/c/d/e/f")


@pytest.mark.requirement("WIKI-013")
def test_hyphens_and_the_names_of_routes_are_kept(wiki: Wiki) -> None:
    _expect_distinct_pages(
        wiki,
        "go-style-guide",
        "go--style-guide",
        "gostyleguide",
        "search",
        "history",
        "ops/history",
        "ops/labels",
    )


@pytest.mark.requirement("WIKI-024")
def test_the_title_comes_from_the_slug(scrap: Wiki) -> None:
    for slug, title in {"ops/go--style": "Go Style", "_sidebar": "Sidebar"}.items():
        scrap.write(slug, "# Another heading\n")

        expect("the title", scrap.http.get(scrap.url(slug)).doc().text("title")).equals(title)


@pytest.mark.requirement("WIKI-025")
def test_a_slug_outside_the_grammar_is_invalid(wiki: Wiki) -> None:
    wiki.write("x" * 64, "The longest segment")

    for slug in ("Home", "go style", "-go", "go.md", "記憶", "a//b", "x" * 65, "a/b/c/d/e/f/g"):
        wiki.http.put(wiki.url(slug), json={"body": "Text"}).expect(422)

    expect("the pages", wiki.slugs()).equals(["x" * 64])


@pytest.mark.requirement("WIKI-026")
def test_a_slug_cannot_leave_the_wiki(wiki: Wiki) -> None:
    wiki.write("home", "Welcome")
    page = wiki.write("ops/deploy", "Not on Fridays")

    for slug in TRICKS:
        expect_turned_away(wiki.http.put(wiki.url(slug), json={"body": "Escaped"}))
        one = {"new_slug": slug, "if_match": page.sha}
        wiki.http.post(wiki.url(page.slug, "/move"), json=one).expect_refusal()
    for prefix in ("../escape", "dev/../../escape", ".git"):
        every = {"from": "ops", "to": prefix, "if_match": {page.slug: page.sha}}
        wiki.http.post(f"{wiki.base}/move", json=every).expect_refusal()

    expect("the wiki", wiki.bodies()).equals({"home": "Welcome", page.slug: page.body})
    wiki.move(page, "ops/release")


@pytest.mark.requirement("WIKI-027")
def test_a_page_is_not_also_a_directory(wiki: Wiki) -> None:
    wiki.write("ops", "A page")
    wiki.write("dev/tools/lint", "In a directory")

    for slug in ("ops/deploy", "ops/db/backup", "dev", "dev/tools"):
        wiki.http.put(wiki.url(slug), json={"body": "Text"}).expect(409)

    expect("the pages", wiki.slugs()).holds_exactly(["ops", "dev/tools/lint"])
